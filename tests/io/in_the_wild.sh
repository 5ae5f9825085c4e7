#!/bin/bash
# Files published with CellNOptR, cellnopt, caspo and SCIBORG, read in place, with the options that they need.
source "$(dirname "$0")/shell.sh"
cd "$2" 2>/dev/null || { echo "skipped: no $2"; exit 77; }

# pair PKN DATA OPTION...: it is refused without each option, by a message that names it.
# With IDENTIFY_SECONDS set, one network is also sought for that long.
pair() {
  local pkn=$1 data=$2 options=("${@:3}") i
  for i in "${!options[@]}"; do
    expect 1 "${options[i]%%=*}" "$boolfit" check "$pkn" "$data" "${options[@]:0:i}" "${options[@]:i+1}"
  done
  expect 0 'Search space' "$boolfit" check "$@"
  [[ -n ${IDENTIFY_SECONDS-} ]] || return 0
  "$boolfit" identify "$@" --limit 1 --json --quiet --time-limit "$IDENTIFY_SECONDS" >"$scratch/result" || (($? == 3))
  echo "${pkn##*/} ${data##*/}$(grep -E '^ "(weight|count|optimal|seconds)"' "$scratch/result" | tr -d '\n"')"
}

for folder in CellNOptR/* CNORdt CNORode caspo/ExtLiver cellnopt/{ToyMSB2009,ToyMMB_Feedback}; do
  for pkn in "$folder"/*.sif; do
    for data in "$folder"/*.csv; do pair "$pkn" "$data"; done
  done
done
pair cellnopt/ToyPB_SBML/*.sif CNORdt/*.csv
pair SCIBORG/reduced_transformed_pkn.sif SCIBORG/late_TE_midas.csv
pair SCIBORG/reduced_pkn.sif SCIBORG/late_TE_midas.csv --relation=PART_OF=1

cd cellnopt
pair ExtLiver*/*.sif ExtLiver*/*2010.csv
pair ExtLiver*/*.sif ExtLiver*/*mod5.csv --normalize=fold
pair HepG2*/*.sif HepG2*/*.csv --rename=MEK12=mek --normalize=fold

cd EGFR*
mixtures=--rename=$(for mixture in EGF/{NRG1a,AR,TGFa,NRG1a/AR/EPR/TGFa} {NRG1a,EPR}/TGFa; do
  echo "$mixture=${mixture//\//+}"
done | paste -sd,)
pair ./*.sif MD*.csv
pair ./*.sif data/BoolData-Exp1.csv
pair ./*.sif data/RawData-Exp1.csv --normalize=fold
pair ./*.sif data/BoolData-Exp2.csv "$mixtures"
pair ./*.sif data/RawData-Exp2.csv "$mixtures" --normalize=max
expect 0 'rows of other cell lines left out' "$boolfit" check ./*.sif MD*.csv --cell-line=HepG2

cd "$2"
expect 0 'e, !i1 & i2' "$boolfit" convert caspo/old-dialect/networks.csv - --to bnet
expect 0 'Networks: 12' "$boolfit" convert SCIBORG/late_TE/networks.csv "$scratch/all.csv" --pkn SCIBORG/reduced_transformed_pkn.sif

#!/bin/bash
# check and convert, as typed.
source "$(dirname "$0")/shell.sh"

expect 0 '2  egf        at 0, 10' "$boolfit" check pkn.sif data.csv
expect 0 'Bypassed: ras' "$boolfit" check pkn.sif data.csv --compress
expect 0 'Data: none' "$boolfit" check pkn.sif EMPTY
expect 0 'Readouts: erk' "$boolfit" check <(cat pkn.sif) - <data.csv
expect 1 'is not a readout' "$boolfit" check pkn.sif data.csv --control-nodes ras
expect 1 'expected --rename OLD=NEW' "$boolfit" check pkn.sif data.csv --rename erk

printf 'ras<-egf,erk<-!fos+ras\n1,0\n1,1\n' >networks.csv
expect 1 'choose one with --network 0' "$boolfit" convert networks.csv out.bnet
expect 1 'choose from 0 to 1' "$boolfit" convert networks.csv out.bnet --network 2
expect 1 'is an input' "$boolfit" convert networks.csv pkn.sif --pkn pkn.sif --network 0
expect 0 '' "$boolfit" convert networks.csv 'out-{}.sbml' --pkn pkn.sif
expect 0 'erk, ras & !fos' "$boolfit" convert out-1.sbml - --to bnet
expect 0 'ras<-egf,size' "$boolfit" convert out-0.sbml - --to csv

# A redirected standard output is added to, not replaced.
echo before >log
"$boolfit" convert out-0.sbml /dev/stdout --to sif >>log
expect 0 $'before\negf\t1\tras' cat log

# A write that fails halfway leaves the old file, and nothing else.
echo old >kept.sbml
files=$(ls)
# shellcheck disable=SC2016
expect 1 'cannot write kept.sbml' bash -c 'trap "" XFSZ; ulimit -f 1; "$0" convert out-1.sbml kept.sbml' "$boolfit"
[[ $(<kept.sbml) == old && $(ls) == "$files" ]]

expect 1 'No space left' "$boolfit" convert out-1.sbml /dev/full --to bnet

truncate -s 300M huge.csv
expect 1 'larger than the limit of 256 MiB' "$boolfit" check pkn.sif huge.csv

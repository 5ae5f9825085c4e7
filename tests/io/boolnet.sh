#!/bin/bash
# BoolNet loads the .bnet and SBML-qual that we write, and finds the successors that the terms of the CSV give.
source "$(dirname "$0")/shell.sh"
Rscript -e 'library(BoolNet)' >/dev/null 2>&1 || { echo 'skipped: no r-cran-boolnet'; exit 77; }

printf '%s\n' 'c<-!b+a,c<-d,b<-!c,d<-14-3-3+!d,14-3-3<-!a+all,all<-b' 1,1,1,1,1,1 1,0,0,1,1,0 >networks.csv
printf 'targets, factors\na, 1\nb, 0\nc, a & !c | !a & c\nd, d\n' >constants.bnet
for format in bnet sbml; do
  "$boolfit" convert networks.csv "network-{}.$format"
  "$boolfit" convert constants.bnet "constants-0.$format"
done
"$boolfit" convert constants.bnet constants.csv
Rscript "$here/boolnet.R" networks.csv network
Rscript "$here/boolnet.R" constants.csv constants

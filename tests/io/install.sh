#!/bin/bash
# An installed tree works after it is moved: the command with its modules, the manual, and find_package.
source "$(dirname "$0")/shell.sh"
cmake=$2
"$cmake" --install "$3" --prefix "$scratch/first" >/dev/null
mv first moved

printf 'erk<-egf\n1\n' >networks.csv
expect 0 'qualitativeSpecies' moved/bin/boolfit convert networks.csv - --to sbml
expect 0 'cell\-line' cat moved/share/man/man1/boolfit.1

"$cmake" -S "$here/../../examples/library" -B example -DCMAKE_PREFIX_PATH="$scratch/moved" >/dev/null
"$cmake" --build example
printf 'erk<-ras,ras<-egf\n1,1\n' | moved/bin/boolfit convert - pkn.sbml
expect 0 'erk, ras' example/best_network pkn.sbml data.csv report.html
expect 0 'proved to be the whole family' cat report.html

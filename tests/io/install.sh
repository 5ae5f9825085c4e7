#!/bin/bash
# An installed tree works after it is moved: the command with its modules, the manual, and the library in a program
# and in a plug-in.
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

"$cmake" -S "$here/plugin" -B plugin -DCMAKE_PREFIX_PATH="$scratch/moved" >/dev/null
"$cmake" --build plugin
expect 0 'pairs: 4' python3 -c 'import ctypes; print("pairs:", ctypes.CDLL("plugin/libplugin.so").ranked_pairs(b"pkn.sbml"))'

expect 0 'Apache' cat moved/share/doc/boolfit/notices/{OpenSSL,Highway}.txt
# Debian 12 has no GCC 16 runtime, so nothing that is installed may ask for a version of libstdc++.
versions=$(readelf --version-info moved/bin/boolfit moved/lib/boolfit/*.so)
[[ $versions == *GLIBC_* && $versions != *GLIBCXX_* && $versions != *CXXABI_* ]]

#!/bin/bash
# shellcheck disable=SC2034
# Sourced by the shell tests, whose first argument is the program. Leaves them in a scratch folder with a small problem.
set -euo pipefail
boolfit=$1
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
printf 'egf 1 ras\nras 1 erk\nerk 1 fos\n' >pkn.sif
printf 'TR:egf,DA:ALL,DV:erk\n0,0,0.1\n1,10,0.9\n0,10,0.2\n' >data.csv

# expect STATUS TEXT COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  printf 'expected status %s and "%s" from: %s\ngot status %s and:\n%s\n' "$1" "$2" "${*:3}" $status "$output" >&2
  exit 1
}

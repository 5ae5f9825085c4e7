#!/usr/bin/env bash
#SBATCH --job-name=boolfit
#SBATCH --output=boolfit-%A-%a.log
#
# One part of a sharded run for each task of a Slurm job array:
#
#   sbatch --array=1-8 shard.sbatch 8 parts identify pkn.sif data.csv --limit 0
#   sbatch --array=1-8 shard.sbatch 8 parts validate pkn.sif data.csv networks.csv
#   sbatch --array=1-8 shard.sbatch 8 parts assess pkn.sif data.csv
#   boolfit merge parts/part-*.csv --output merged.csv
#
# To repeat parts that failed, submit the same line with only their numbers, as in --array=3,7.
# BOOLFIT names the program, if it is not on PATH.
set -euo pipefail

if (($# < 5)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=1-N shard.sbatch N FOLDER identify|validate|assess ARGUMENT..." >&2
  exit 2
fi
count=$1 folder=$2 command=$3
shift 3

mkdir -p -- "$folder"
output=("$folder/part-$SLURM_ARRAY_TASK_ID.csv")
if [[ $command != identify ]]; then output=(--output "${output[@]}"); fi
exec "${BOOLFIT:-boolfit}" "$command" "$@" "${output[@]}" \
  --shard "$SLURM_ARRAY_TASK_ID/$count" --threads "${SLURM_CPUS_PER_TASK:-1}"

#!/bin/sh
#SBATCH --job-name=kstudy-shard
#SBATCH --time=00:30:00
# One task of the array that `submit` starts: shard.sbatch KSTUDY FOLDER SHARDS [ARGUMENTS]
set -eu
kstudy=$1
folder=$2
shards=$3
shift 3

# Slurm shows each task only its own GPU, which is therefore device 0.
exec "$kstudy" run "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --json "$folder/shard-$SLURM_ARRAY_TASK_ID.json"

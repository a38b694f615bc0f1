#!/bin/sh
#SBATCH --job-name=kstudy-merge
#SBATCH --time=00:05:00
# The job that `submit` runs after the shards: merge.sbatch KSTUDY FOLDER
set -eu
kstudy=$1
folder=$2

"$kstudy" merge "$folder"/shard-*.json -o "$folder/report.json"
"$kstudy" report "$folder/report.json" --format html -o "$folder/report.html"
"$kstudy" report "$folder/report.json"

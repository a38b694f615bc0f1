#!/bin/sh
# compile_each.sh COMPILER [FLAG]...: compiles every variant in this folder.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
for source in "$(dirname "$0")"/*.hip; do
  "$@" -c "$source" -o "$folder/variant.o" -MD -MT variant.o -MF "$folder/variant.d"
done

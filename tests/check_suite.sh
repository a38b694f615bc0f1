#!/bin/sh
# check_suite.sh KSTUDY BACKEND ARGS...: the `check` suite, skipped where the GPU is absent.
kstudy=$1
backend=$2
shift 2

output=$("$kstudy" run --suite check --backend "$backend" "$@" 2>&1)
status=$?
printf '%s\n' "$output"
case $status:$output in
  "2:kstudy: no AMD device"* | "2:kstudy: no NVIDIA device"*) exit 77 ;;
esac
exit "$status"

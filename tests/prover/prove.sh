#!/bin/bash
# Proves the rows of each case afresh, and compares them with the case's own.
#
#     prove.sh PROVER CASE...
set -euo pipefail

prover=$1
shift
tables=$(dirname "$0")/drag-tables.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

prove_keys() {
    printf '%s\n' "$@" >"$work/case.ini"
    "$prover" "$tables" "$work/case.ini" 2>&1 || true
}

expect() {
    if [[ $2 != *"$1"* ]]; then
        printf 'The prover is at fault: expected "%s" in:\n%s\n' "$1" "$2" >&2
        exit 1
    fi
}

# The prover's own tests come first. Without gravity, quadratic drag takes (e - 1) s to this range
# and leaves a speed of 100/e. In a vacuum, this zero is at 45 degrees less half of acos(0.6).
expect '100,1.718281828459045,0.000000000000000,0.000000000000000,36.787944117144232,' \
    "$(prove_keys 'drag = quadratic' 'air-friction = 0.01' 'gravity = 0m/s2' 'speed = 100m/s' \
        'range = 100m' 'step = 100m')"
expect '300,3.162277660168379,50.000000000000000,' \
    "$(prove_keys 'drag = none' 'gravity = 10m/s2' 'speed = 100m/s' 'zero = 600m' 'range = 300m' \
        'step = 300m')"
expect "the key 'humidity' is not covered" \
    "$(prove_keys 'drag = none' 'humidity = 50%' 'speed = 100m/s' 'range = 10m' 'step = 10m')"
expect 'no step can be proved' \
    "$(prove_keys 'drag = G1' 'bc = 0.5' 'speed = 1800m/s' 'range = 10m' 'step = 10m')"

for case in "$@"; do
    "$prover" "$tables" "$case" >"$work/rows.csv"
    if ! sed '1,/^\[rows\]/d' "$case" | diff - "$work/rows.csv" >&2; then
        echo "$case: its rows (<) are not the proved ones (>)" >&2
        exit 1
    fi
    echo "proved ${case##*/}"
done
echo "$# shots are proved to 15 decimals."

#!/usr/bin/env bash
# Usage: run.sh SECONDS TARGET... Builds libFuzzer targets in ./fuzz with clang, and runs each.
# An input that fails is left as fuzz/TARGET/crash-*, timeout-* or leak-*.
set -euo pipefail
top=$(cd "$(dirname "$0")/../.." && pwd)
seconds=$1
shift

seed() {
    case $1 in
    quantity) printf '%s\n' '800m/s' '29.92 inHg' '-1,5e3 ft' '59°F' '50%' | split -l1 - corpus/ ;;
    keys)
        awk -F'`' '/^\| `/ { printf "%c%s\n", 32 + key++, $4 }' "$top/docs/keys.md" |
            split -l1 - corpus/
        ;;
    scenario)
        cp "$top"/examples/*.ini "$top"/validation/nasa/*.ini corpus
        awk -F'`' '/^\| `/ { print $2 " = " $4 }' "$top/docs/keys.md" |
            split -l2 - corpus/key-
        ;;
    drag_curve)
        printf 'Mach,Cd\n0,0.23\n0.9,0.25\n1.1,0.4\n3,0.3\n' >corpus/commas
        printf 'Messung\r\nCd;Mach\r\n0,23;0\r\n0,4;1,1\r\n0,3;3\r\n' >corpus/semicolons
        printf 'CFM, 308 match, .0113, .00782, .0315\n0.23\t0\n0.4\t1.1\n0.3\t3\n' >corpus/tabs
        ;;
    log)
        head -n 12 "$top/validation/engine-logs/physx-quadratic.csv" >corpus/ticks
        printf 'Range (yd);Drop (MOA);Velocity (fps)\n100;0;2500\n200;-2,1;2300\n' >corpus/card
        printf 'Time\tPosition\n0\t(0, 0, 0)\n0.02\t(8.0, 0.1, 0)\n' >corpus/vectors
        printf '@t:ms,x:cm,-,y:cm\n0 0 a 0\n20 800 b 27\n40 1590 c 55\n' >corpus/columns
        ;;
    esac
}

mkdir -p fuzz
cd fuzz
[[ -f Makefile ]] || "$top/configure" --quiet --disable-shared --disable-openmp CC=clang \
    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
for target; do
    make -s "tests/fuzz/$target.fuzz" LDFLAGS=-fsanitize=fuzzer
    mkdir -p "$target/corpus"
    (
        cd "$target"
        seed "$target"
        "../tests/fuzz/$target.fuzz" -max_total_time="$seconds" -timeout=10 -max_len=4096 \
            -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus
    )
done

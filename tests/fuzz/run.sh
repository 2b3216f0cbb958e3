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
    shot_table)
        printf 'Name,Drag,BC,Muzzle Velocity (m/s)\n"A\nB",G1,0.3,900\nC,G7,0.2,820\n' >corpus/loads
        printf 'Load\n#;Speed (FPS);Time\n1;2600,5;10:00\nAVERAGE;2600,5;\n' >corpus/series
        printf '@-,G7 BC,speed:-fps\n[["a", 0.3, -900], ["b", 0.2, -800]]' >corpus/json
        ;;
    measured)
        printf 'range_m,speed_mps,SNR\n0,792,-\n100,731,30\n200,673,20\n300,618,9\n' >corpus/radar
        printf 'Range (km),Drop (cm)\n200,12\n300,44\n400,100\n' >corpus/drops
        ;;
    tableau) printf '0 |\n2/3 | 2/3\n| 1/4 3/4\n' >corpus/ralston ;;
    log | table)
        printf '[1:02 I] t=%s id=a pos=(1.5, 2, %s) X=1 Y=2\nat A.cs:27\n' 0 0 1 9 2 nan >corpus/console
        printf '{"rows": [{"range": "1 yd", "drop": {"value": 1, "unit": "in"}}, {"range": null}]}' >corpus/json
        printf '{\n t: %s,\n pos: Vec3 { x: 1, y: %s }\n}\n' 0 0 1 9 2 15 >corpus/node
        printf '\e[33mYards  Elev Inch  Sight Adj\n0      -1.5\n100    0 in       U 1.2\n' >corpus/terminal
        head -n 12 "$top/validation/engine-logs/physx-quadratic.csv" >corpus/ticks
        printf 'Range (yd);Drop (MOA);Velocity (fps)\n100;0;2500\n200;-2,1;2300\n' >corpus/card
        printf 'Time\tPosition\n0\t(0, 0, 0)\n0.02\t(8.0, 0.1, 0)\n' >corpus/vectors
        printf '@t:ms,x:cm,-,y:cm\n0 0 a 0\n20 800 b 27\n40 1590 c 55\n' >corpus/columns
        ;;
    esac
}

mkdir -p fuzz
cd fuzz
[[ -f Makefile ]] || "$top/configure" --quiet --disable-shared CC=clang \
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

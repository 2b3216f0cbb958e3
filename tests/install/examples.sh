#!/usr/bin/env bash
# The examples work as their comments say. installed.sh builds the one that needs the library.
# shellcheck source=tests/cli/tap.bash
. "$SOURCE_DIR/tests/cli/tap.bash"
examples=$SOURCE_DIR/examples

# At 800 m/s the scenario's own run has the hold, and a faster shot needs less.
python_reads_the_json() {
    local hold
    hold=$(ballref run "$examples/308.ini" | awk '$1 == "1000.0" { print $4 }')
    python3 "$examples/hold_table.py" "$examples/308.ini" | tee /dev/stderr |
        awk -v hold="$hold" '$1 == 1000 && $2 > $3 && $3 > $4 && ($3 - hold)^2 < 0.006^2' | grep .
    exits 2 python3 "$examples/hold_table.py" missing.ini
}

for scenario in "$examples"/*.ini; do
    expect "ballref run examples/${scenario##*/}" ballref run "$scenario"
done
expect_all python_reads_the_json

#!/usr/bin/env bash
# The source keeps the shape that docs/architecture.md and docs/numerics.md give it.
# shellcheck source=tests/cli/tap.bash
. "$SOURCE_DIR/tests/cli/tap.bash"

# Prints the folders whose headers a folder includes, other than itself and the public ones.
used_by() {
    grep -rhoE '^#include "[a-z]+/' --include='*.[ch]' "$SOURCE_DIR/src/$1" |
        sed -e 's/.*"//' -e 's/.$//' | sort -u | grep -vxE "$1|ballref" || true
}

# uses_only FOLDER FOLDER...
uses_only() {
    local IFS='|'
    local allowed="${*:2}"
    ! used_by "$1" | grep -vxE "${allowed:-none}"
}

the_core_has_at_most_4500_lines() {
    (($(cat "$SOURCE_DIR"/src/core/*.[ch] | wc -l) <= 4500))
}

above=()
for folder in base core input game fast measure; do
    expect "$folder uses only the folders above it" uses_only "$folder" "${above[@]}"
    above+=("$folder")
done
for job in study calibrate diagnose export sweep scene validate vectors; do
    expect "$job uses no other job" uses_only "$job" "${above[@]}"
done
expect "output sees only the public header" uses_only output
expect "cli sees only the public header" uses_only cli output
expect_all the_core_has_at_most_4500_lines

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

the_ci_step_passes_a_sound_game() {
    "$examples/game-ci/step.sh"
    grep 'failures="0"' ballistics.xml
}

the_ci_step_fails_a_broken_game_and_says_why() {
    cp -R "$examples/game-ci" . && chmod -R u+w game-ci
    sed 's/^GRAVITY = .*/GRAVITY = 10/' "$examples/game-ci/game.py" >game-ci/game.py
    exits 1 game-ci/step.sh | grep 'gravity.* 10'
    grep 'failures="1"' ballistics.xml
}

for scenario in "$examples"/{308,arrow,ball,mountain}.ini; do
    expect "ballref run examples/${scenario##*/}" ballref run "$scenario"
done
expect_all python_reads_the_json the_ci_step_passes_a_sound_game \
    the_ci_step_fails_a_broken_game_and_says_why

#!/usr/bin/env bash
# Every command that the manual or the help shows works as it is written.
# shellcheck source=tests/cli/tap.bash
. "$SOURCE_DIR/tests/cli/tap.bash"

# A reader that leaves early would be a closed pipe, which is exit status 3.
head() {
    command head "$@"
    cat >/dev/null
}

# Runs the lines of standard input in order, in a folder of their own.
run_lines() {
    local line status
    cd "$(mktemp -d -p "$scratch")" || exit
    cp -R "$SOURCE_DIR/examples" "$SOURCE_DIR/validation" . && chmod -R u+w .
    while IFS= read -r line; do
        [[ $line =~ \#\ exits\ ([0-9])$ ]] && status=${BASH_REMATCH[1]} || status=0
        expect "$1: $line" exits "$status" eval "$line"
    done
}

lines_of_page() {
    awk '/^ *```/ { shell = /```sh$/; next }
        shell && (held || /^ *ballref /) {
            sub(/^ +/, ""); held = held $0
            if (!sub(/\\$/, "", held)) { print held; held = "" }
        }' "$1"
}

the_page_of_keys_is_the_programs_own() {
    ballref help keys | diff "$SOURCE_DIR/docs/keys.md" - ||
        { echo "run: ballref help keys >docs/keys.md" && false; }
}

every_link_leads_to_a_file() {
    local page link broken=0
    for page in "${pages[@]}"; do
        while read -r link; do
            [[ -e ${page%/*}/$link ]] || { echo "$page: no $link" && broken=1; }
        done < <(grep -oE '\]\([^):# ]+[)#]' "$page" | sed -e 's/^..//' -e 's/.$//')
    done
    ((!broken))
}

shopt -s nullglob
pages=("$SOURCE_DIR"/*.md "$SOURCE_DIR"/docs/*.md)
for page in "${pages[@]}"; do
    run_lines "${page#"$SOURCE_DIR"/}" < <(lines_of_page "$page")
done
for command in $(commands); do
    run_lines "$command --help" < <(ballref "$command" --help | sed -n 's/^  \(ballref .*\)/\1/p')
done
expect_all the_page_of_keys_is_the_programs_own every_link_leads_to_a_file

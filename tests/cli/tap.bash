# What the test scripts share. They start in an empty folder, with `ballref` on the PATH.
: "${BALLREF:?run the tests with make check}" "${SOURCE_DIR:?}"

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch" || exit
PATH=${BALLREF%/*}:$PATH
count=0

# expect NAME COMMAND...: one test. It fails at the first command that does, and shows its output.
expect() {
    local name=${1//#/} output status
    shift
    output=$(set -eo pipefail; exec 2>&1 </dev/null; "$@")
    status=$?
    count=$((count + 1))
    if ((status == 0)); then
        echo "ok $count - $name"
    else
        echo "not ok $count - $name"
        printf '%s\nexit status %d\n' "$output" "$status" | tail -n 30 | sed 's/^/# /'
    fi
}

# expect_all FUNCTION...: each is a test, named after it. Ends the script's plan.
expect_all() {
    local name
    for name; do
        expect "${name//_/ }" "$name"
    done
    echo "1..$count"
}

# exits STATUS COMMAND...
exits() {
    local expected=$1 status=0
    shift
    "$@" || status=$?
    ((status == expected)) || { echo "exit status $status, not $expected" && false; }
}

commands() {
    ballref --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
}

#!/bin/bash
# Lints, type-checks and tests what src/web/build.sh has built, against the native program.
# `./quickstart test-web` prepares both. Given files of tests, it runs only those.
# The counts are left in build/wasm/test-suite.log, in the form of Automake's.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit

work=$PWD/build/wasm
export SOURCE_DIR=$PWD BALLREF=${BALLREF:-$PWD/build/ballref} PATH=$work/node_modules/.bin:$PATH
passed=0
failed=0

check() {
    if "${@:2}"; then
        echo "ok - $1" && passed=$((passed + 1))
    else
        echo "not ok - $1" && failed=$((failed + 1))
    fi
}

# The tests run beside the package as a user has it: installed from the tarball, outside the sources.
run_tests() {
    local status=0 tests=("$@")
    (($#)) || tests=(tests/web/*.test.ts)
    echo '{"private": true}' >"$game/package.json"
    (cd "$game" && npm install --offline --silent "$SOURCE_DIR/build/ballref-npm.tgz") &&
        esbuild "${tests[@]}" --bundle --platform=node --packages=external --log-level=warning \
            --tsconfig-raw="{}" --outdir="$game" || return
    (cd "$game" && NODE_PATH=$work/node_modules node --test --test-concurrency="$(nproc)" \
        --test-reporter=spec --test-reporter-destination=stdout \
        --test-reporter=tap --test-reporter-destination=results.tap ./*.test.js) || status=1
    passed=$((passed + $(grep -c '^ok' "$game/results.tap")))
    failed=$((failed + $(grep -c '^not ok' "$game/results.tap")))
    return $status
}

game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
if (($# == 0)); then
    check "the linter" env -C src/web biome ci --error-on-warnings . ../../tests/web
    check "the type checker" tsc --project src/web
fi
run_tests "$@" || ((failed > 0)) || failed=1
printf '# PASS: %d\n# FAIL: %d\n' "$passed" "$failed" | tee "$work/test-suite.log"
((failed == 0))

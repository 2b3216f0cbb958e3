#!/usr/bin/env bash
# What `make install` leaves is whole, and works away from the sources.
# shellcheck source=tests/cli/tap.bash
. "$SOURCE_DIR/tests/cli/tap.bash"

staged_make() {
    MAKEFLAGS='' "$MAKE" -s -C "$BUILD_DIR" DESTDIR="$scratch/root" "$@"
}

installed() {
    find "$scratch/root" -path "*/$1" | grep .
}

# build COMPILER SOURCE OPTION...: as a user would, with pkg-config's flags alone.
build() {
    # shellcheck disable=SC2046,SC2086 # The compiler and the flags are lists of words.
    $1 "${@:3}" -Wall -Wextra -Wpedantic -Werror "$2" $(pkg-config --cflags --libs ballref) -o built
}

run_and_validate_work() {
    ballref run "$examples/308.ini" --plot shot.svg | grep 'Published tables: pass'
    grep '</svg>' shot.svg
    ballref validate --format csv >installed.csv
    "$BALLREF" validate --format csv "$SOURCE_DIR/validation" | wc -l >expected
    wc -l <installed.csv | diff expected -
}

the_program_uses_its_installed_data() {
    local script
    script=$(installed plots/run.gp)
    mv "$script" aside
    exits 3 ballref run "$examples/308.ini" --plot shot.svg
    mv aside "$script"
}

every_plot_script_and_case_is_installed() {
    local data
    data=$(installed share/ballref)
    diff -r "$SOURCE_DIR/plots" "$data/plots"
    diff -r -x files.am "$SOURCE_DIR/validation" "$data/validation"
}

the_library_is_versioned_and_exports_what_its_header_declares() {
    local library
    library=$(installed libballref.so)
    readelf -d "$library" | grep -E 'SONAME.*libballref\.so\.[0-9]+'
    $CC -E -P "$(installed include/ballref.h)" | grep -oE '\bbref_\w+\(' | tr -d '(' | sort -u >declared
    $CC -E -P "$(installed include/ballref.h)" | grep -E '^typedef.*\(' | grep -oE '\bbref_\w+\(' |
        tr -d '(' >types || true
    nm -D --defined-only "$library" | awk '{ print $3 }' | sort |
        diff <(grep -vxFf types declared) -
}

the_library_never_prints_or_exits_and_has_no_variables() {
    local library
    library=$(installed libballref.so)
    nm -D --undefined-only "$library" >used
    exits 1 grep -wE 'exit|abort|printf|puts|perror|stdout|stderr|setlocale|strtok|rand' used
    objdump -t "$library" | awk '$3 == "O" && $4 ~ /^\.(bss|data)$/ { print $NF }' >variables
    exits 1 grep -vE '^(_|completed\.|\.gomp)' variables
}

the_header_serves_c_and_cpp() {
    printf '#include <ballref.h>\n#include <stdio.h>\n%s\n' \
        'int main(void) { return printf("ballref %s\n", bref_version()) < 0; }' >version.c
    build "$CC" version.c -std=c11
    ./built | diff <(ballref --version) -
    build "${CXX:-c++}" version.c -std=c++11 -x c++
    ./built | diff <(ballref --version) -
    [[ "ballref $(pkg-config --modversion ballref)" == $(ballref --version) ]]
}

the_c_example_agrees_with_the_program() {
    build "$CC" "$examples/drop_table.c" -std=c11
    ./built | tail -n +2 >example
    ballref run "$examples/308.ini" --format csv | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { printf "%7.0f %9.3f %7.3f\n", $at["range_m"], $at["path_m"], $at["time_s"] }' >program
    diff program example
}

the_man_page_is_well_formed_and_has_every_option() {
    local command option
    groff -man -ww -Tascii -P-cbou -rLL=200n "$(installed man1/ballref.1)" >page 2>warnings
    diff /dev/null warnings
    for command in $(commands); do
        grep "^   ballref $command" page
        for option in $(ballref "$command" --help | awk '/^  --/ { print $1 }'); do
            grep -qE "^ +$option( |\$)" page || { echo "no $option" && false; }
        done
    done
}

# offers EXPECTED WORD...: what Tab offers after `ballref WORD...`.
offers() {
    COMP_WORDS=(ballref "${@:2}")
    COMP_CWORD=$(($# - 1))
    _ballref ballref "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    diff <(echo "$1") <(echo "${COMPREPLY[*]}")
}

completion_offers_commands_options_and_values() {
    # shellcheck source=src/cli/completion.bash
    . "$(installed completions/ballref)"
    offers run ru
    offers '--zero-offset' run --zero-o
    offers '--out --output' validate --ou
    offers 'table csv json' run --format ''
    offers 'json' run --format = j
    offers 'flat sphere wgs84' run --earth ''
    offers 'RA4' run --drag R
    offers 'euler' tick --model eul
    offers '' run --plot ''
    offers '--zero-offset' run --budget --zero-o
}

uninstall_leaves_no_file() {
    staged_make uninstall
    find root ! -type d | diff /dev/null -
}

expect "make install" staged_make install
PATH=$(dirname "$(installed bin/ballref)"):$PATH
examples=$(installed doc/ballref/examples)
LD_LIBRARY_PATH=$(dirname "$(installed libballref.so)")
PKG_CONFIG_PATH=$(installed pkgconfig)
export LD_LIBRARY_PATH PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR=$scratch/root

expect_all run_and_validate_work the_program_uses_its_installed_data \
    every_plot_script_and_case_is_installed \
    the_library_is_versioned_and_exports_what_its_header_declares \
    the_library_never_prints_or_exits_and_has_no_variables the_header_serves_c_and_cpp \
    the_c_example_agrees_with_the_program the_man_page_is_well_formed_and_has_every_option \
    completion_offers_commands_options_and_values uninstall_leaves_no_file

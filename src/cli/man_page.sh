#!/bin/sh
# Usage: man_page.sh PROGRAM DOC-FOLDER. Prints ballref.1, made from the program's own help.
set -eu
program=$1

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/\^/\\(ha/g' -e 's/^\./\\\&./'
}

# Prints the lines below a heading of the help, up to the next empty one.
part() {
    sed -n "/^$1:\$/,/^\$/p" | sed -e 1d -e '/^$/d'
}

# Turns the help's two columns into tagged paragraphs, and its headings into subsections.
entries() {
    escape | awk '
        /^[^ ]/ { sub(/:$/, ""); print ".SS " $0 }
        /^  [^ ]/ {
            line = substr($0, 3)
            gap = match(line, /  +/)
            print ".TP\n.B " (gap ? substr(line, 1, gap - 1) : line)
            if (gap) print "\\&" substr(line, gap + RLENGTH)
        }
        /^   / { sub(/^ +/, "\\\\\\&"); print }'
}

describe() {
    help=$("$program" "$1" --help)
    printf '.SS '
    printf '%s\n' "$help" | sed -n '1s/^Usage: //p' | escape
    printf '%s\n' "$help" | sed -n '3,/^$/p' | sed '/^$/d' | escape
    printf '%s\n' "$help" | part Options | entries
    printf '.PP\nExamples:\n.IP "" 2\n'
    printf '%s\n' "$help" | part Examples | sed 's/^ *//' | escape | awk '{ print ".ti -2\n" $0 }'
}

overview=$("$program" --help)
version=$("$program" --version)
cat <<END
.TH BALLREF 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
ballref \\- reference ballistic trajectories for games and calculators
.SH SYNOPSIS
$(printf '%s\n' "$overview" | sed -n '1s/^Usage: //p' | escape)
.SH DESCRIPTION
$(printf '%s\n' "$overview" | sed -n '3,/^$/p' | escape)
Results go to standard output, and all else to standard error.
.SH COMMANDS
END
for command in $(printf '%s\n' "$overview" | part Commands | awk '/^  [^ ]/ { print $1 }'); do
    describe "$command"
done
cat <<END
.SH KEYS
$("$program" scene --help | grep '^Keys go' | escape)
A quantity needs its unit. Each key is shown with an example.
$("$program" scene --help | sed '1,/^Keys go/d' | entries)
.SH EXIT STATUS
$(printf '%s\n' "$overview" | sed -n 's/^Exit status: //p' | escape)
.SH ENVIRONMENT
.TP
.B BALLREF_DATA
The folder that holds plots/ and validation/, in place of the installed one.
.SH SEE ALSO
.BR gnuplot (1).
The manual and the examples are in
.IR "$(printf '%s\n' "$2" | escape)" .
END

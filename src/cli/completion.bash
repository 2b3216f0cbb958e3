# Bash completion for ballref. Its words come from the program's own help.

# _ballref_values PROGRAM OPTION ARGUMENT: the words that the option takes, if it has a set.
_ballref_values() {
    case $2:$3 in
    --model:* | --models:*) "$1" tick --list --format csv | sed -e 1d -e 's/,.*//' ;;
    *:*\|*) echo "${3//|/ }" ;;
    # A key's words are in its refusal of one that is none of them.
    *) "$1" run "$2" '?' 2>&1 | sed -n 's/.* is not one of //p' | tr -d , ;;
    esac
}

_ballref() {
    local program=${1/#\~/$HOME} word=$2 before=$3 help argument words=
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        words=$("$program" --help | awk '/^$/ { on = 0 } on { print $1 } /^Commands:/ { on = 1 }')
        ((COMP_CWORD == 1)) && words+=" help --help --version" || words+=" keys"
    else
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
        argument=$(awk -v name="$before" 'index($0, "  " name " ") == 1 &&
            substr($0, length(name) + 4, 1) != " " { print $2 }' <<<"$help")
        if [[ $before == --* && $argument ]]; then
            words=$(_ballref_values "$program" "$before" "$argument")
        elif [[ $word == -* ]]; then
            words="--help $(awk '/^  --/ { print $1 }' <<<"$help")"
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _ballref ballref

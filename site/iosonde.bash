# shellcheck shell=bash
# Completion for iosonde. Its help is the one list of commands, options and their values.

_iosonde_words() {
    local command=${COMP_WORDS[1]}
    if [ "$COMP_CWORD" = 1 ] || [ "$command" = help ]; then
        "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    elif [[ $2 == -* ]]; then
        "$1" "$command" --help | sed -n '/^Options:/,/^$/s/^ *\(-., \)\?\(--[a-z-]*\).*/\2/p'
    elif [ "$3" = --sort ]; then
        "$1" "$command" --help | sed -n '/^The keys of --sort/,/^$/p' |
            sed 's/.* are //; s/ ([^)]*)//g; s/ or, largest first//; s/[,.]\| and / /g'
    elif [[ $3 =~ ^--(format|to|compress|semantics)$ ]]; then
        "$1" "$command" --help | sed -n "s/^ *$3 \(FORMAT\|CODEC\|MODEL\) *//p" |
            sed 's/.*: //; s/ ([^)]*)//; s/,\| or / /g'
    fi
}

_iosonde() {
    local i
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [ "${COMP_WORDS[i]}" = -- ]; then
            if declare -F _command_offset >/dev/null; then _command_offset $((i + 1)); fi
            return
        fi
    done
    mapfile -t COMPREPLY < <(compgen -W "$(_iosonde_words "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _iosonde iosonde

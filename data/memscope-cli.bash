# shellcheck shell=bash
# Completion for memscope-cli. Tests, flags and values come from the program's own help.

_memscope_cli() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words help
    local -x COLUMNS=''

    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $previous == --charts ]]; then
        compopt +o default -o dirnames 2>/dev/null
    elif [[ $previous == --only ]] || { [[ $command == run ]] && ((COMP_CWORD == 2)); }; then
        words=$("$program" run --help | sed 's/.* cpu-latency, /cpu-latency /; s/,//g')
    elif [[ $command == suite && $current != -* ]] && ((COMP_CWORD == 2)); then
        words="overview check trial review"
    else
        if [[ $command == run ]]; then
            help=$("$program" run "${COMP_WORDS[2]}" --help 2>/dev/null)
        else
            help=$("$program" "$command" --help 2>/dev/null)
        fi
        if [[ $current == -* ]]; then
            words=$(sed -n 's/^  \(-o, \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
        else
            words=$(awk -v flag="$previous" '$1 == flag && $2 ~ /\|/ { print $2 }' <<<"$help" |
                tr '|' '\n' | grep '^[a-z0-9]')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _memscope_cli memscope-cli

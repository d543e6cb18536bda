# shellcheck shell=bash
# Completes commands and options from the program's own --help, and bundled studies from its share folder.
_faultline() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} words=
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [[ ${COMP_WORDS[1]} == run && $COMP_CWORD == 2 ]]; then
        words=$(find "$(dirname "$(command -v "$program")")/../share/faultline" -name '*.yaml' -printf '%P\n' 2>/dev/null)
        words=${words//.yaml/}
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" && compgen -f -- "$word")
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -o filenames -F _faultline faultline

#!/bin/sh
# Writes the man page from what the program's --help says, which comes from the tables that parse its options.
# usage: manual.sh PROGRAM OUTPUT
set -eu

section() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
    echo .fi
}

{
    echo ".TH FAULTLINE 1 \"\" \"$("$1" --version)\""
    echo .SH NAME
    printf '%s\n' 'faultline \- what failures will cost a Kafka cluster, and which setting changes that'
    echo .SH DESCRIPTION
    "$1" --help | section
    for command in $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
        echo ".SH \"FAULTLINE $command\"" | tr '[:lower:]' '[:upper:]'
        "$1" "$command" --help | section
    done
    echo '.SH "SEE ALSO"'
    echo 'The manual, in share/doc/faultline; the bundled studies and the JSON Schema of a scenario, in share/faultline.'
} >"$2"

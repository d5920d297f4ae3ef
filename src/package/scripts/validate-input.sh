#!/bin/sh
# Exits with 42 if standard input is a valid input, and with 43 if it is not.
here=$(cd "$(dirname "$0")" && pwd)
PATH=$here:$PATH rulesim validate "$here/puzzle.rules" $FLAGS "$@" && exit 42
exit 43

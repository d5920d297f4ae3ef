#!/bin/sh
# An archive may have lost the permissions. Without a rulesim here, the one on the PATH is used.
set -e
chmod +x run
if [ -f rulesim ]; then chmod +x rulesim; fi
PATH=$PWD:$PATH rulesim check puzzle.rules

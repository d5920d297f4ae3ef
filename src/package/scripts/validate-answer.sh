#!/bin/sh
# Usage: run INPUT JUDGE_ANSWER FEEDBACK_FOLDER < ANSWER
# Exits with 42 for a right answer and with 43 for a wrong one. Any other code is the judge's own error.
here=$(cd "$(dirname "$0")" && pwd)
message=$3/judgemessage.txt
PATH=$here:$PATH rulesim validate "$here/puzzle.rules" $FLAGS "$1" --answer - >"$message" 2>&1 && exit 42
grep -q '^error\[wrong-answer\]' "$message" && exit 43
exit 1

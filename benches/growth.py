"""Checks that an operation costs what it does, however much is held. Prints Markdown."""

import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from math import isqrt
from pathlib import Path

import harness
from harness import Usage, print_header, print_row

# Ten times the work may take this many times the time or memory: room for a logarithm and caches.
MAX_RATIO = 15
MAX_MEMORY = "1G"
LIMITS = {"error[time-limit]": "time-out", "error[memory-limit]": "out of memory"}

PROGRAM = """\
input {{ n: int, side: int, passes: int }}
var total = 0
{declare}
{rule}
run {{
{set_up}
{passes}
}}
"""
SPOT = "def spot(i: int, gap: int = 1) = cell(i / side * gap, i % side * gap)"

# WORK is one pass, CALL the same as a call of a rule, and ANSWER an int that is never negative.
PLAIN = "for i in 0..<passes { WORK }\nprint ANSWER"
CONTEXTS = {
    "set-up": PLAIN,
    "plain": PLAIN,
    "try": "for i in 0..<passes { try { WORK; ensure total > 0 } }\nprint ANSWER",
    "undone": "for i in 0..<passes { try { WORK; ensure ANSWER < 0 } else total += 1 }\n"
    "print ANSWER",
    "after": "print sum(ANSWER after CALL for i in 0..<passes)",
    "one after": "print ANSWER after { for i in 0..<passes { CALL } }",
    "together": "for i in 0..<passes { together { WORK } }\nprint ANSWER",
    "one together": "together for i in 0..<passes { WORK }\nprint ANSWER",
    "traced": PLAIN,
}
# These must print the same, which shows that no pass failed unseen.
ALIKE = ["plain", "try", "one after"]
# The contexts that each value of an entry's `together` rules out.
NOT_TOGETHER = {"any": [], "each": ["one together"], "never": ["together", "one together"]}


@dataclass(frozen=True)
class Operation:
    """An entry of growth.toml, which says what the fields mean."""

    name: str
    do: str
    declare: str = ""
    set_up: str = ""
    result: str = "0"
    together: str = "any"
    local: bool = False
    traced: bool = False
    scale: float = 1

    def contexts(self) -> list[str]:
        left_out = NOT_TOGETHER[self.together] + ([] if self.traced else ["traced"])
        return [context for context in CONTEXTS if context not in left_out]

    def size(self, n: int) -> int:
        return max(1, round(n * self.scale))

    def program(self, context: str) -> str:
        work = f"{self.do}; total += 1"
        passes = CONTEXTS[context]
        rule = f"rule work(i: int) {{ {work} }}" if "CALL" in passes and not self.local else ""
        # A rule cannot see the locals of `run`, so a block stands in for it.
        if self.local:
            passes = passes.replace("{ CALL }", "{ WORK }").replace("CALL", "{ WORK }")
        passes = passes.replace("CALL", "work(i)").replace("WORK", work)
        passes = passes.replace("ANSWER", f"(total + ({self.result}))")
        program = PROGRAM.format(declare=self.declare, rule=rule, set_up=self.set_up, passes=passes)
        return f"{program}{SPOT}\n" if "spot(" in program else program


def input_line(context: str, n: int) -> str:
    return f"{n} {isqrt(n - 1) + 1} {0 if context == 'set-up' else n}\n"


class OverLimit(Exception):
    """A run was stopped. The message names the limit."""


@dataclass(frozen=True)
class Growth:
    small: Usage
    large: Usage
    answer: str

    def ratios(self) -> tuple[float, float]:
        return self.large.cpu_ms / self.small.cpu_ms, self.large.peak_mib / self.small.peak_mib


# By context: how it grew, or the limit that stopped it.
Row = dict[str, Growth | str]


class Bench:
    def __init__(self, rulesim: str, runs: int, timeout: float, scratch: Path) -> None:
        self.rulesim = rulesim
        self.runs = runs
        self.limits = ["--timeout", str(timeout), "--max-memory", MAX_MEMORY]
        self.rules = scratch / "growth.rules"
        self.input = scratch / "input"
        self.launcher = harness.Launcher(scratch)

    def least(self, operation: Operation, context: str, n: int) -> tuple[Usage, str]:
        """The least time and memory of the runs, and what they print."""
        self.rules.write_text(operation.program(context))
        self.input.write_text(input_line(context, n))
        verb, stdout = ["run"], subprocess.PIPE
        if context == "traced":
            verb, stdout = ["trace", "--format", "json", "--max-size", "4G"], subprocess.DEVNULL
        command = [self.rulesim, *verb, str(self.rules), *self.limits]
        usages = []
        for _ in range(self.runs):
            done, usage = self.launcher.run(command, self.input, stdout)
            for code, limit in LIMITS.items():
                if code in done.stderr:
                    raise OverLimit(limit)
            # A trace that is cut short only warns, and would pass for one that is fast.
            if done.returncode != 0 or done.stderr:
                where = f"{operation.name} ({context}, n = {n})"
                sys.exit(f"{where} ended with status {done.returncode}:\n{done.stderr}")
            usages.append(usage)
        least = Usage(min(one.cpu_ms for one in usages), min(one.peak_mib for one in usages))
        return least, done.stdout

    def growth(self, operation: Operation, context: str, n: int) -> Growth | str:
        try:
            small, _ = self.least(operation, context, n)
        except OverLimit as limit:
            return f"{limit} at n"
        try:
            return Growth(small, *self.least(operation, context, 10 * n))
        except OverLimit as limit:
            return str(limit)

    def row(self, operation: Operation, n: int) -> Row:
        row = {context: self.growth(operation, context, n) for context in operation.contexts()}
        answers = {name: one.answer for name in ALIKE if isinstance(one := row[name], Growth)}
        if len(set(answers.values())) > 1:
            sys.exit(f"{operation.name}: the answers differ: {answers}")
        return row


def is_cliff(outcome: Growth | str) -> bool:
    return isinstance(outcome, str) or max(outcome.ratios()) > MAX_RATIO


def ratio_cell(outcome: Growth | str | None) -> str:
    if outcome is None:
        return ""
    text = outcome if isinstance(outcome, str) else "{:.1f} / {:.1f}".format(*outcome.ratios())
    return f"**{text}**" if is_cliff(outcome) else text


def pass_cell(row: Row, context: str, passes: int) -> str:
    outcome, set_up = row.get(context), row["set-up"]
    if not isinstance(outcome, Growth) or not isinstance(set_up, Growth):
        return ratio_cell(outcome) if isinstance(outcome, str) else ""
    return f"{max(0, outcome.large.cpu_ms - set_up.large.cpu_ms) * 1000 / passes:,.2f}"


def report(bench: Bench, operations: list[Operation], n: int) -> int:
    """Prints both tables, and counts the cliffs."""
    title = f"From n = {n:,} to {10 * n:,}: ratio of CPU time / ratio of peak memory"
    print_header(title, ["Operation"], list(CONTEXTS))
    rows = {}
    for operation in operations:
        row = rows[operation] = bench.row(operation, operation.size(n))
        print_row(operation.name, *(ratio_cell(row.get(context)) for context in CONTEXTS))

    working = [context for context in CONTEXTS if context != "set-up"]
    print_header("Microseconds a pass at the larger size, less the set-up", ["Operation"], working)
    for operation, row in rows.items():
        passes = 10 * operation.size(n)
        print_row(operation.name, *(pass_cell(row, context, passes) for context in working))
    return sum(is_cliff(outcome) for row in rows.values() for outcome in row.values())


def load(patterns: list[str]) -> list[Operation]:
    table = tomllib.loads((harness.BENCHES / "growth.toml").read_text())
    unmatched = [one for one in patterns if not any(fnmatchcase(name, one) for name in table)]
    harness.require_known(unmatched, table)
    return [
        Operation(name, **fields)
        for name, fields in table.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns or ["*"])
    ]


def main() -> None:
    parser = harness.argument_parser(__doc__, "operations")
    parser.add_argument("--n", type=int, default=20_000, help="the smaller size")
    parser.add_argument("--runs", type=int, default=3, help="runs of each program at each size")
    parser.add_argument("--timeout", type=float, default=3, help="CPU seconds for one run")
    parser.add_argument("--show", choices=CONTEXTS, help="print this context's programs instead")
    args = parser.parse_args()
    if min(args.n, args.runs, args.timeout) <= 0:
        parser.error("--n, --runs and --timeout must be above 0")
    operations = load(args.operations)

    if args.show:
        for operation in operations:
            if args.show in operation.contexts():
                line = input_line(args.show, operation.size(args.n))
                print(f"# {operation.name}, on the input {line}{operation.program(args.show)}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(harness.rulesim(args.bin), args.runs, args.timeout, Path(scratch))
        if cliffs := report(bench, operations, args.n):
            sys.exit(f"\n{cliffs} grew more than {MAX_RATIO} times or passed a limit")


if __name__ == "__main__":
    main()

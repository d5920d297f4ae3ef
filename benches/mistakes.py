"""Sets `rulesim stress` or `judge` on wrong solutions, and prints in Markdown what it caught."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import harness
from harness import print_header, print_row

TABLE = harness.BENCHES / "mistakes" / "table.toml"


@dataclass(frozen=True)
class Mistake:
    """A right solution, and the substitutions that make it wrong."""

    solution: Path
    name: str
    edits: list[list[str]]

    def command(self) -> list[str]:
        text = self.solution.read_text()
        for right, wrong in self.edits:
            if text.count(right) != 1:
                sys.exit(f"{self.name}: {right!r} must stand just once in {self.solution.name}")
            text = text.replace(right, wrong)
        return harness.build(self.solution.name, text)


@dataclass(frozen=True)
class Verdict:
    seconds: float
    counterexample: str | None
    run: int = 0


def read_table() -> list[Mistake]:
    return [
        Mistake(harness.SOLUTIONS / solution, name, edits)
        for solution, mistakes in tomllib.loads(TABLE.read_text()).items()
        for name, edits in mistakes.items()
    ]


def stress(rulesim: str, mistake: Mistake, options: list[str]) -> Verdict:
    solution = mistake.command()
    with tempfile.TemporaryDirectory() as scratch:
        # Under another name and in an empty folder, the puzzle has no golden inputs to try.
        shutil.copy(harness.RULES / f"{mistake.solution.stem}.rules", Path(scratch, "bare.rules"))
        command = [rulesim, "stress", "bare.rules", "--out", "found", *options, "--", *solution]
        started = time.perf_counter()
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if done.returncode == 0:
            return Verdict(seconds, None)
        found = Path(scratch, "found", "counterexample.in")
        if not found.exists():
            sys.exit(f"stress broke down on {mistake.solution.name} {mistake.name}:\n{done.stderr}")
        run = re.findall(r"^Found on run (\d+)", done.stdout, re.MULTILINE)[0]
        return Verdict(seconds, found.read_text(), int(run))


def report_mistakes(rulesim: str, mistakes: list[Mistake], options: list[str]) -> None:
    labels = ["Solution", "Mistake", "First line"]
    print_header("Wrong solutions", labels, ["Bytes", "Run", "Seconds"])
    times, sizes, runs = [], [], []
    for mistake in mistakes:
        verdict = stress(rulesim, mistake, options)
        shrunk = ["missed", "", ""]
        if verdict.counterexample is not None:
            times.append(verdict.seconds)
            sizes.append(len(verdict.counterexample))
            runs.append(verdict.run)
            shrunk = [f"`{verdict.counterexample.splitlines()[0]}`", str(sizes[-1]), str(runs[-1])]
        print_row(mistake.solution.name, mistake.name, *shrunk, f"{verdict.seconds:.2f}")
    puzzles = {mistake.solution.stem for mistake in mistakes}
    rate = len(times) / len(mistakes)
    print(f"\nCaught {len(times)} of {len(mistakes)} ({rate:.0%}) in {len(puzzles)} puzzles.")
    if times:
        print(
            f"The median catch took {median(times):.2f} s and shrank to {median(sizes):.0f} bytes."
        )
        print(f"It came on run {median(runs):.0f}, and the latest on run {max(runs)}.")


def report_controls(rulesim: str, mistakes: list[Mistake], options: list[str]) -> None:
    """A catch means something only if the solution passes without the mistake."""
    print_header("Right solutions", ["Solution"], ["Seconds"])
    for solution in dict.fromkeys(mistake.solution for mistake in mistakes):
        verdict = stress(rulesim, Mistake(solution, "unchanged", []), options)
        if verdict.counterexample is not None:
            sys.exit(f"{solution.name} and its rules disagree on:\n{verdict.counterexample}")
        print_row(solution.name, f"{verdict.seconds:.2f}")


def report_judge(rulesim: str, mistakes: list[Mistake], golden: bool) -> None:
    """Marks the wrong solutions and the right ones on each default test set, without `stress`."""
    print_header("Default test sets", ["Solution", "Mistake", "Verdict"], ["Failed", "Of"])
    rights = [Mistake(it, "", []) for it in dict.fromkeys(one.solution for one in mistakes)]
    rejected: list[Mistake] = []
    with tempfile.TemporaryDirectory() as scratch:
        for puzzle in dict.fromkeys(one.solution.stem for one in mistakes):
            entries = [one for one in rights + mistakes if one.solution.stem == puzzle]
            # The last word of a command is the script, or the program that has been built.
            sources = [one.command()[-1] for one in entries]
            rules = shutil.copy(harness.RULES / f"{puzzle}.rules", Path(scratch, "bare.rules"))
            named = puzzle if golden else str(rules)
            command = [rulesim, "judge", named, *sources, "--runs", "0", "--format", "json"]
            done = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, text=True)
            for one, line in zip(entries, done.stdout.splitlines(), strict=True):
                card = json.loads(line)
                marks = [test["verdict"] for group in card["groups"] for test in group["tests"]]
                failed = len(marks) - marks.count("accepted")
                print_row(one.solution.name, one.name, card["verdict"], failed, len(marks))
                rejected += [one] if card["verdict"] != "accepted" else []
    wrong = sum(1 for one in rejected if one.edits)
    print(f"\nRejected {wrong} of {len(mistakes)} wrong solutions ({wrong / len(mistakes):.0%}),")
    print(f"and {len(rejected) - wrong} of {len(rights)} right ones.")


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--seed", help="passed on to stress")
    parser.add_argument(
        "--controls", action="store_true", help="stress the right solutions instead"
    )
    parser.add_argument("--judge", action="store_true", help="use the default test sets instead")
    parser.add_argument("--no-golden", action="store_true", help="with --judge: only drawn tests")
    args = parser.parse_args()
    table = read_table()
    harness.require_known(args.puzzles, (mistake.solution.stem for mistake in table))
    mistakes = [one for one in table if not args.puzzles or one.solution.stem in args.puzzles]
    if args.judge:
        return report_judge(harness.rulesim(args.bin), mistakes, golden=not args.no_golden)
    report = report_controls if args.controls else report_mistakes
    report(harness.rulesim(args.bin), mistakes, ["--seed", args.seed] if args.seed else [])


if __name__ == "__main__":
    main()

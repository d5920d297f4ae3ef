"""Times rulesim beside C++, PyPy and CPython, and shows how it scales. Prints Markdown."""

import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

import harness
from harness import Usage, print_header, print_row
from inputs import classics, drills, exams, grids

# A contender that has used this much CPU time on an input is not run on it again.
ENOUGH_MS = 5000
# Start-up is so short that it is measured this many times as often.
START_UP_RUNS = 20
RIVALS = ["C++", "PyPy", "CPython"]


class Workload:
    """A puzzle's input, named by the function that draws it and that function's sizes."""

    def __init__(self, recipe: Callable[..., grids.Lines], **sizes: int) -> None:
        self.puzzle = recipe.__name__.replace("_", "-")
        self.recipe = recipe
        self.sizes = sizes

    def __str__(self) -> str:
        return ", ".join(f"{name} {size:,}" for name, size in self.sizes.items()) or "one size"

    def text(self) -> str:
        return grids.text(self.recipe(Random(self.puzzle), **self.sizes))

    def tenfold(self, size: str) -> "Workload":
        return Workload(self.recipe, **{**self.sizes, size: 10 * self.sizes[size]})


# The headline is the geometric mean over these, whose rules were written with no thought of speed.
UNTUNED = [Workload(recipe, **sizes) for recipe, sizes in exams.AT_LIMITS + drills.AT_LIMITS]

RACES = {
    "Beside Python, at the judges' limits": [
        Workload(classics.forest, side=70, golems=1000),
        Workload(classics.escape, side=20, cube=10, anomalies=10),
        Workload(classics.tail, side=20, teams=5, rounds=1000),
        Workload(classics.tomatoes, side=100, levels=100),
        Workload(classics.wall_break, rows=1000, cols=1000),
        Workload(classics.dust, rows=50, cols=50, rounds=1000),
        Workload(classics.laboratory, side=8),
        Workload(classics.fireballs, side=50, rounds=1000),
        Workload(classics.reindeer, side=141),
        Workload(classics.bricks, cases=50),
    ],
    "Beside Python, beyond the limits": [
        Workload(classics.forest, side=400, golems=100_000),
        Workload(classics.escape, side=1200, cube=500, anomalies=500),
        Workload(classics.tail, side=200, teams=50, rounds=200_000),
    ],
}

# Each with the size that is made ten times as large. Cranelift takes 4 MiB once it wakes, which
# is no growth.
SCALINGS = {
    "Ten times the rounds": [
        (Workload(classics.forest, side=70, golems=200_000), "golems"),
        (Workload(classics.tail, side=20, teams=5, rounds=2_000_000), "rounds"),
        (Workload(classics.dust, rows=50, cols=50, rounds=15_000), "rounds"),
        (Workload(classics.fireballs, side=50, rounds=10_000), "rounds"),
    ],
    "Ten times the cells": [
        (Workload(classics.tomatoes, side=100, levels=100), "levels"),
        (Workload(classics.wall_break, rows=1000, cols=1000), "rows"),
        (Workload(classics.dust, rows=50, cols=50, rounds=1000), "rows"),
    ],
}


class Bench:
    """Runs whole processes on workloads, and holds each to the answer of the C++ solution."""

    def __init__(self, rulesim: str, runs: int, scratch: Path) -> None:
        self.rulesim = rulesim
        self.runs = runs
        self.input = scratch / "input"
        self.launcher = harness.Launcher(scratch)

    def command(self, contender: str, puzzle: str) -> list[str]:
        if contender == "rulesim":
            return [self.rulesim, "run", str(harness.RULES / f"{puzzle}.rules")]
        if contender == "C++":
            return harness.build_file(harness.SOLUTIONS / f"{puzzle}.cpp")
        python = harness.tool("pypy3") if contender == "PyPy" else sys.executable
        return [python, str(harness.SOLUTIONS / f"{puzzle}.py")]

    def run_once(self, command: list[str]) -> tuple[list[str], Usage]:
        done, usage = self.launcher.run(command, self.input)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed with status {done.returncode}:\n{done.stderr}")
        return done.stdout.split(), usage

    def measure(self, workload: Workload, contenders: list[str]) -> list[Usage]:
        """The median usage of each. They take turns, so that a busy spell slows them all."""
        self.input.write_text(workload.text())
        expected, _ = self.run_once(self.command("C++", workload.puzzle))
        commands = {name: self.command(name, workload.puzzle) for name in contenders}
        samples: dict[str, list[Usage]] = {name: [] for name in contenders}
        for name in contenders * self.runs:
            if sum(usage.cpu_ms for usage in samples[name]) < ENOUGH_MS:
                answer, usage = self.run_once(commands[name])
                if answer != expected:
                    sys.exit(
                        f"{workload.puzzle} ({workload}): {name} says {answer}, not {expected}"
                    )
                samples[name].append(usage)
        return [
            Usage(median(one.cpu_ms for one in runs), median(one.peak_mib for one in runs))
            for runs in samples.values()
        ]


def race(bench: Bench, title: str, workloads: list[Workload], rivals: list[str]) -> None:
    contenders = ["rulesim", *rivals]
    ratio_names = [f"rulesim / {rival}" for rival in rivals]
    print_header(f"{title}: CPU time in ms", ["Puzzle", "Input"], contenders + ratio_names)
    results, ratios = [], []
    for workload in workloads:
        usages = bench.measure(workload, contenders)
        results.append((workload.puzzle, usages))
        ratios.append([usages[0].cpu_ms / rival.cpu_ms for rival in usages[1:]])
        times = (f"{usage.cpu_ms:,.1f}" for usage in usages)
        print_row(workload.puzzle, workload, *times, *(f"{ratio:.3g}" for ratio in ratios[-1]))
    means = (f"{geometric_mean(column):.3g}" for column in zip(*ratios, strict=True))
    print_row("geometric mean", "", *[""] * len(contenders), *means)

    print_header(f"{title}: peak memory in MiB", ["Puzzle"], contenders)
    for puzzle, usages in results:
        print_row(puzzle, *(f"{usage.peak_mib:.1f}" for usage in usages))


def scale(bench: Bench, title: str, scalings: list[tuple[Workload, str]]) -> None:
    figures = ["ms", "ms after", "ratio", "MiB", "MiB after", "ratio"]
    print_header(title, ["Puzzle", "Input", "Times ten"], figures)
    for workload, size in scalings:
        [small] = bench.measure(workload, ["rulesim"])
        [large] = bench.measure(workload.tenfold(size), ["rulesim"])
        pairs = [(small.cpu_ms, large.cpu_ms), (small.peak_mib, large.peak_mib)]
        cells = (f"{figure:,.1f}" for one, ten in pairs for figure in (one, ten, ten / one))
        print_row(workload.puzzle, workload, size, *cells)


def start_up(bench: Bench) -> None:
    """Each command does what the one before it does, and one stage more."""
    workload = Workload(classics.forest, side=5, golems=1)
    bench.input.write_text(workload.text())
    run = bench.command("rulesim", workload.puzzle)
    commands = {
        "the C++ solution, whole": bench.command("C++", workload.puzzle),
        "start the process: `--version`": [bench.rulesim, "--version"],
        "and parse and check: `check`": [bench.rulesim, "check", run[-1]],
        "and lower and run: `run`": run,
        "and compile every loop: `run --engine jit`": [*run, "--engine", "jit"],
    }
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for name in list(commands) * bench.runs * START_UP_RUNS:
        samples[name].append(bench.run_once(commands[name])[1].cpu_ms)
    print_header(f"Start-up, on {workload.puzzle} with {workload}", ["Stage"], ["ms", "/ C++"])
    times = [median(runs) for runs in samples.values()]
    for name, time in zip(commands, times, strict=True):
        print_row(name, f"{time:.2f}", f"{time / times[0]:.2f}")


def describe_machine(rulesim: str) -> None:
    cpuinfo = Path("/proc/cpuinfo")
    facts = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = (fact.partition(":")[2].strip() for fact in facts if fact.startswith("model name"))
    processor = next(models, platform.machine())
    print(f"- {processor}, {os.cpu_count()} cores, {platform.system()}")
    for program in (rulesim, harness.tool("g++"), harness.tool("pypy3"), sys.executable):
        version = subprocess.check_output([program, "--version"], text=True)
        print("-", " ".join(version.partition("Copyright")[0].split()))


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--runs", type=int, default=7, help="runs of each program on each input")
    tables = ["headline", "races", "scaling", "start-up"]
    parser.add_argument("--only", choices=tables, help="one kind of table alone")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    known = [one.puzzle for workloads in [UNTUNED, *RACES.values()] for one in workloads]
    harness.require_known(args.puzzles, known)
    wanted = args.puzzles or known

    rulesim = harness.rulesim(args.bin)
    describe_machine(rulesim)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(rulesim, args.runs, Path(scratch))
        untuned = [workload for workload in UNTUNED if workload.puzzle in wanted]
        if untuned and args.only in (None, "headline"):
            race(bench, "The headline, at the judges' limits", untuned, ["C++"])
        for title, workloads in RACES.items():
            entered = [workload for workload in workloads if workload.puzzle in wanted]
            if entered and args.only in (None, "races"):
                race(bench, title, entered, RIVALS)
        for title, scalings in SCALINGS.items():
            scaled = [scaling for scaling in scalings if scaling[0].puzzle in wanted]
            if scaled and args.only in (None, "scaling"):
                scale(bench, title, scaled)
        if "forest" in wanted and args.only in (None, "start-up"):
            start_up(bench)


if __name__ == "__main__":
    main()

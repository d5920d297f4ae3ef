"""What the benchmarks share: where things are, how to build and time them, and tables."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
ROOT = BENCHES.parent
RULES = ROOT / "rules"
SOLUTIONS = BENCHES / "solutions"
BUILT = ROOT / "target" / "benches"
COMPILERS = {".c": ["cc", "-O2"], ".cpp": ["g++", "-std=c++17", "-O2"]}


def argument_parser(description: str | None, names: str = "puzzles") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(names, nargs="*", help="default: all of them")
    parser.add_argument("--bin", type=Path, help="the rulesim to measure; default: cargo ship's")
    return parser


def require_known(wanted: Iterable[str], known: Iterable[str]) -> None:
    names = sorted(set(known))
    if unknown := [name for name in wanted if name not in names]:
        sys.exit(f"no benchmark for {', '.join(unknown)}; there are: {', '.join(names)}")


def tool(name: str) -> str:
    return shutil.which(name) or sys.exit(f"cannot find the program {name}")


def rulesim(given: Path | None) -> str:
    """The program to measure: the one given, or else the build that ships."""
    if given is not None:
        return tool(str(given.resolve()))
    command = [tool("cargo"), "ship", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE)
    messages = map(json.loads, built.stdout.splitlines())
    return tool(next(message["executable"] for message in messages if message.get("executable")))


def build(name: str, text: str) -> list[str]:
    """The command that runs a source of that file name. Its text is compiled only once."""
    source = BUILT / hashlib.sha256(text.encode()).hexdigest()[:12] / name
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(text)
    if source.suffix == ".py":
        return [sys.executable, str(source)]
    binary = source.with_suffix("")
    if not binary.exists():
        compiler, *flags = COMPILERS[source.suffix]
        subprocess.run([tool(compiler), *flags, "-o", binary, source], check=True)
    return [str(binary)]


def build_file(source: Path) -> list[str]:
    return build(source.name, source.read_text())


@dataclass(frozen=True)
class Usage:
    cpu_ms: float
    peak_mib: float


class Launcher:
    """Runs whole processes under measure.c."""

    def __init__(self, scratch: Path) -> None:
        self.report = scratch / "report"
        self.measure = build_file(BENCHES / "measure.c")

    def run(
        self, command: list[str], input_file: Path, stdout: int = subprocess.PIPE
    ) -> tuple[subprocess.CompletedProcess[str], Usage]:
        self.report.unlink(missing_ok=True)
        with input_file.open("rb") as stdin:
            launch = [*self.measure, str(self.report), *command]
            done = subprocess.run(
                launch, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True
            )
        if not self.report.exists():
            sys.exit(f"cannot measure {' '.join(command)}:\n{done.stderr}")
        micros, kib = map(int, self.report.read_text().split())
        return done, Usage(micros / 1000, kib / 1024)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(title: str, labels: Sequence[str], figures: Sequence[str]) -> None:
    """Opens a Markdown table whose figures are aligned to the right."""
    print(f"\n## {title}\n")
    print_row(*labels, *figures)
    print_row(*["---"] * len(labels), *["---:"] * len(figures))

"""Installs a wheel as a user does who has no Rust, and tries the program in it.

Usage: python tests/wheel.py WHEEL [TEST...]

Everything happens in a folder whose name is in Korean and has a space, as many a home folder's is.
The tests that need uvx, g++ or PowerShell are skipped where that is not on the PATH.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import venv
from pathlib import Path

WHEEL = Path(sys.argv.pop(1)).absolute()
WINDOWS = os.name == "nt"
HOME = Path(tempfile.mkdtemp(prefix="rulesim-")) / "홍 길동"
SCRIPTS = HOME / "venv" / ("Scripts" if WINDOWS else "bin")
RULESIM = str(SCRIPTS / "rulesim")

RULES = 'input { n: 1..99 }\nrun { print "답 {2 * n}" }\n'
WRONG_PYTHON = 'n = int(input())\nprint("답", 2 * n + (n > 6))  # 실수\n'
WRONG_CPP = """#include <bits/stdc++.h>
#include "twice.h"
int main() { int n; std::cin >> n; std::cout << "답 " << twice(n) + (n > 6) << std::endl; }
"""
COUNTEREXAMPLE = "Input:\n  7\n\nExpected:\n  답 14\n\nActual:\n  답 15\n"


def setUpModule():
    folders = [it for it in os.get_exec_path() if not shutil.which("cargo", path=it)]
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), *folders])
    (HOME / "임시").mkdir(parents=True)
    os.environ.update(dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(HOME / "임시")))
    venv.create(HOME / "venv", with_pip=True)
    pip = [SCRIPTS / "python", "-m", "pip"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", WHEEL], check=True)


def tearDownModule():
    shutil.rmtree(HOME.parent, ignore_errors=True)


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"needs {program}")


class Wheel(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=HOME))
        self.write("문제.rules", RULES)

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding)

    def run_command(self, command, code=0, **options):
        """Gives all that the command prints."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        ran = subprocess.run(command, cwd=self.folder, timeout=900, **pipes, **options)
        self.assertEqual(ran.returncode, code, ran.stdout)
        return ran.stdout

    def stress(self, solution):
        return self.run_command([RULESIM, "stress", "문제.rules", solution, "--seed", "1"], code=1)

    def try_a_bundled_puzzle(self, rulesim):
        self.write("미로.txt", "2 2\n01\n10\n")
        self.write("mine.py", "input()\nprint(-1)\n")
        self.assertEqual(self.run_command([*rulesim, "run", "wall-break", "미로.txt"]), "3\n")

        report = self.run_command([*rulesim, "stress", "boj:2206", "mine.py"], code=1)
        self.assertIn("Input:\n  1 1\n  0\n\nExpected:\n  1\n\nActual:\n  -1\n", report)

        self.run_command([*rulesim, "replay", "벽 부수고 이동하기", "미로.txt", "-o", "재생.html"])
        self.assertIn("<title>", (self.folder / "재생.html").read_text("utf-8"))

    def test_by_pip(self):
        self.assertIsNone(shutil.which("cargo"))
        self.try_a_bundled_puzzle([RULESIM])

    @needs("uvx")
    def test_by_uvx(self):
        uvx = ["uvx", "--quiet", "--no-cache", "--offline", "--python", sys.executable]
        self.try_a_bundled_puzzle([*uvx, "--from", WHEEL, "rulesim"])

    def test_golden_files(self):
        (self.folder / "문제.rules").unlink()  # Or it would be tested in place of the bundled ones.
        self.assertRegex(self.run_command([RULESIM, "test"]), r"\n\d{4,} passed\n")

    def test_python_in_korean(self):
        for encoding in "utf-8", "cp949":
            self.write("내 풀이/풀이.py", WRONG_PYTHON, encoding)
            self.assertIn(COUNTEREXAMPLE, self.stress("내 풀이/풀이.py"))

    @needs("g++")
    def test_cpp_in_korean(self):
        self.write("내 풀이/twice.h", "int twice(int n) { return 2 * n; }\n")
        self.write("내 풀이/풀이.cpp", WRONG_CPP, "cp949")
        self.assertIn(COUNTEREXAMPLE, self.stress("내 풀이/풀이.cpp"))

    def test_wildcards(self):
        for name in "가.rules", "나.rules":
            self.write(f"내 문제/{name}", "run { print totl }")
        pattern = r'"내 문제\*.rules"' if WINDOWS else "'내 문제'/*.rules"
        report = self.run_command(f"rulesim check {pattern}", code=1, shell=True)
        self.assertRegex(report, r"(?s)가\.rules:1:13.*나\.rules:1:13")

    def reproduce(self, label, paste):
        """Pastes the line with this label or, if the report has one line for all shells, that."""
        for name in "Tom's (1) & 풀이.py", "$HOME 100% `a`.py":
            self.write(name, WRONG_PYTHON)
            steps = self.stress(name).split("Reproduce:")[1].split("Same search:")[0]
            line = steps.split(label)[-1].strip().splitlines()[0]
            self.assertIn(COUNTEREXAMPLE, paste(line))

    def test_reproducing_in_the_system_shell(self):
        self.reproduce("in cmd:", lambda line: self.run_command(line, code=1, shell=True))

    @needs("powershell")
    def test_reproducing_in_powershell(self):
        powershell = ["powershell", "-NoProfile", "-Command"]
        self.reproduce("in PowerShell:", lambda it: self.run_command([*powershell, it], code=1))

    def test_deep_nesting(self):
        for depth in "try print 1, 2 else " * 40_000 + "f()", "print (" + "if\n" * 200_000 + ")":
            self.write("deep.rules", f"run {{ {depth} }}")
            report = self.run_command([RULESIM, "check", "deep.rules"], code=1)
            self.assertIn("error[nested-too-deep]", report)

    def test_ctrl_c(self):
        started = self.folder / "started"
        self.write("slow.py", f"import os\nos.mkdir({str(started)!r})\nwhile True: pass\n")
        command = [RULESIM, "stress", "문제.rules", "slow.py", "--timeout", "600", "--jobs", "1"]
        before = set((HOME / "임시").iterdir())
        with subprocess.Popen(command, cwd=self.folder, **OWN_CONSOLE) as stress:
            try:
                while not started.exists():
                    self.assertIsNone(stress.poll())
                    time.sleep(0.1)
                press_ctrl_c(stress)
                self.assertEqual(stress.wait(timeout=60), 130)
            finally:
                stress.kill()
        self.assertEqual(set((HOME / "임시").iterdir()), before)


# On Windows, Ctrl-C goes to every process of a console, and can be sent only from within that.
OWN_CONSOLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
CTRL_C_FROM_WITHIN = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    if WINDOWS:
        subprocess.run([sys.executable, "-c", CTRL_C_FROM_WITHIN, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


if __name__ == "__main__":
    unittest.main(verbosity=2)

"""Compiles a solution, and runs it as the main module of a process that then ends.

runtime.ts takes a snapshot of the interpreter after `build`, and restores it before each `run`. So
nothing here is ever undone, and what is imported before the snapshot costs a run nothing.

The twin of this file is src/stress/toolchain/support/launch.py.
"""

import ast
import atexit
import builtins
import contextlib
import functools
import gc
import importlib
import io
import json
import linecache
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from types import CodeType, ModuleType, TracebackType
from typing import NoReturn

import rulesim_watch
from rulesim_compile import forgive_stray_imports
from rulesim_probes import instrument

SOURCE = "solution.py"
WORKING = "/scratch/work"
# A traceback shows no more than the innermost calls.
MOST_FRAMES = 1000
PARALLEL_PACKAGES = ("concurrent", "multiprocessing", "subprocess", "threading")
WRITERS = (io.TextIOWrapper, io.BufferedWriter)
# No solution's exit code is this large. runtime.ts has the same number.
OUT_OF_MEMORY = 256

main = ModuleType("__main__")
plain: CodeType
watched: CodeType
probes: list[tuple[int, bool, str | None]] | None
real_start = threading.Thread.start


def report(name: str, text: str) -> None:
    """Leaves a text for folder.ts to read."""
    with io.FileIO(f"/scratch/.{name}", "w") as file:
        file.write(text.encode(errors="replace"))


def build() -> None:
    global plain, watched, probes
    with open(".source", encoding="utf-8") as file:
        text = file.read()
    linecache.cache[SOURCE] = (len(text), None, text.splitlines(True), SOURCE)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(10**4)  # The tree of a long expression is a deep one.
    try:
        tree = ast.parse(text, SOURCE)
        forgive_stray_imports(tree)
        plain = watched = compile(tree, SOURCE, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        line = getattr(error, "lineno", None)
        report("build-error", json.dumps({"message": message, "line": line}))
        return
    try:
        probes = instrument(tree)
        watched = compile(tree, SOURCE, "exec")
    except (SyntaxError, RecursionError):  # The probes nest its blocks too deep.
        probes = None
    sys.setrecursionlimit(limit)
    if "cache" in text:
        use_python_cache()
    sys.modules["resource"] = resource_stand_in()
    import_ahead(tree)
    gc.freeze()


def use_python_cache() -> None:
    """Has `functools.cache` use the wrapper that is written in Python.

    A call through the one in C takes room on the browser's stack, which holds only about 300 such
    calls. A call from Python to Python takes none.
    """
    accelerator = sys.modules["_functools"]
    sys.modules["_functools"] = ModuleType("_functools")
    del sys.modules["functools"]
    wrapper = importlib.import_module("functools")._lru_cache_wrapper
    vars(functools).update(_lru_cache_wrapper=wrapper)
    sys.modules.update(functools=functools, _functools=accelerator)


def resource_stand_in() -> ModuleType:
    """Pyodide lacks this module, with which solutions ask for a larger stack."""
    module = ModuleType("resource")
    vars(module).update(RLIMIT_STACK=3, RLIMIT_AS=9, RLIM_INFINITY=-1)
    vars(module).update(getrlimit=lambda kind: (-1, -1), setrlimit=lambda kind, limits: None)
    return module


def import_ahead(tree: ast.Module) -> None:
    """Imports the solution's modules now, since Pyodide compiles each from its source."""
    names = ["copy", "heapq"]  # Methods of `collections` import these when they are first called.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [it.name for it in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    for name in names:
        with contextlib.suppress(Exception):  # The run will meet it again, at the right line.
            importlib.import_module(name)


def run(watching: str, arguments: list[str]) -> None:
    # runtime.ts raises this signal once the run has passed a limit. No `except` can catch an exit.
    signal.signal(signal.SIGINT, lambda *_, end=os._exit: end(1))
    imitate_process(arguments)
    if watching and probes:
        write = functools.partial(report, "variables")
        rulesim_watch.start(probes, vars(main), watching == "full", write)
        sys.setrecursionlimit(sys.getrecursionlimit() + 50)
    # This file's frames do not count against the solution.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)
    try:
        exec(watched if watching else plain, vars(main))
        leave(0)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            leave((request.code or 0) & 0xFF)
        print(request.code, file=sys.stderr)
        leave(1)
    except BaseException as error:
        explain(error)
        leave(1)


def imitate_process(arguments: list[str]) -> None:
    """Gives the solution what `python solution.py` would on a judge's machine."""
    vars(main).update(__file__=f"{WORKING}/{SOURCE}", __builtins__=builtins)
    sys.modules["__main__"] = main
    sys.argv = [SOURCE, *arguments]
    stdin, stdout, stderr = standard_stream(0), standard_stream(1), standard_stream(2)
    stderr.reconfigure(line_buffering=True, errors="backslashreplace")
    sys.stdin, sys.stdout, sys.stderr = stdin, stdout, stderr
    vars(sys).update(__stdin__=stdin, __stdout__=stdout, __stderr__=stderr)
    sys.maxsize = 2**63 - 1  # Solutions use it for infinity.
    time.sleep = lambda seconds: None  # A pause is not charged at home, and here it would be.
    threading.stack_size = lambda size=0: 0
    threading.Thread.start = start_thread  # type: ignore[method-assign, assignment]


def standard_stream(descriptor: int) -> io.TextIOWrapper:
    return open(descriptor, "w" if descriptor else "r", encoding="utf-8", closefd=False)


def start_thread(thread: threading.Thread) -> None:
    """Runs a thread to its end at once, which serves one that is started for its large stack."""
    if sys._getframe(1).f_globals is not vars(main) or thread.daemon:
        real_start(thread)  # It may wait for work for ever, so let Pyodide refuse it.
    vars(thread).update(join=lambda timeout=None: None)
    try:
        thread.run()
    except SystemExit:
        pass
    except BaseException as error:
        print(f"Exception in thread {thread.name}:", file=sys.stderr)
        explain(error)


def explain(error: BaseException) -> None:
    """Prints a traceback without this file's frames, and reports a cause that it does not show."""
    if isinstance(error, MemoryError):
        os._exit(OUT_OF_MEMORY)
    calls = innermost_calls(error.__traceback__)
    if isinstance(error, RecursionError) and str(error).startswith("Stack overflow"):
        report("full-stack", str(error))
    elif what := missing(error, calls[-1]):
        report("missing", what)
    if isinstance(error, ImportError):
        error.__notes__ = []  # Pyodide's advice is for those who can install packages.
    lines = traceback.format_exception(type(error), error, calls[0])
    sys.stderr.writelines(it for it in lines if not it.startswith(f'  File "{__file__}"'))


def innermost_calls(trace: TracebackType | None) -> deque[TracebackType]:
    """Python takes seconds to format a million calls, even to leave them out."""
    calls: deque[TracebackType] = deque(maxlen=MOST_FRAMES)
    while trace:
        calls.append(trace)
        trace = trace.tb_next
    return calls


def missing(error: BaseException, place: TracebackType) -> str | None:
    """What the browser lacks, if that is why the solution failed."""
    is_refusal = isinstance(error, (OSError, ImportError, RuntimeError))
    package = place.tb_frame.f_globals.get("__name__", "").split(".")[0]
    if is_refusal and package in PARALLEL_PACKAGES:
        return "threads or processes that run side by side"
    if isinstance(error, ModuleNotFoundError):
        return f"the module `{error.name}`"
    return None


def leave(code: int) -> NoReturn:
    """Ends the process with its files flushed. Nothing else needs clearing up."""
    atexit._run_exitfuncs()
    files = [it for it in gc.get_objects() if isinstance(it, WRITERS)]
    for file in [sys.stdout, *files]:
        with contextlib.suppress(Exception):  # It may be closed.
            file.flush()
    os._exit(code)

"""Runs what compile.py made as the main module, and leads each open to the file that is served.

Usage: launch.py CODE SOURCE ARGUMENT...

RULESIM_SERVED has a line for each name that is served: the name, a tab and a path. Any other name
that is read is added to the file RULESIM_OPENED. The twin of this file is launch.cjs.

If RULESIM_WATCH is `brief` or `full`, watch.py writes its report to the file RULESIM_WATCHED.
"""

import builtins
import io
import marshal
import os
import sys

LARGE_STACK = 255 << 20  # Windows allows a thread no more.

real_open, real_stat = io.open, os.stat
working = os.path.join(os.getcwd(), "")
opened = os.environ["RULESIM_OPENED"]
served = dict(line.split("\t") for line in os.environ["RULESIM_SERVED"].splitlines())


def redirect(path, mode):
    name = path[len(working) :] if path.startswith(working) else path
    if name in served:
        return served[name]
    if "w" not in mode and "a" not in mode:
        with real_open(opened, "a", encoding="utf-8", errors="replace") as file:
            file.write(name + "\n")
    elif name.endswith((".txt", ".out")):
        served[name] = working + name.replace("\\", "/").split("/")[-1]
    return served.get(name, path)


class Open:
    """Stands in for `open`. Unlike a function, it does not become a method when put in a class."""

    def __call__(self, file, mode="r", *args, **options):
        path = file.__fspath__() if hasattr(file, "__fspath__") else file
        if path == "/dev/stdin":
            return real_open(os.dup(0), mode, *args, **options)
        if isinstance(path, str):
            file = redirect(path, mode)
        return real_open(file, mode, *args, **options)


class Stat:
    """Stands in for `os.stat`, for a solution that opens its input only if that exists."""

    def __call__(self, path, **options):
        name = path.__fspath__() if hasattr(path, "__fspath__") else path
        if isinstance(name, str) and name.endswith((".txt", ".in")):
            path = redirect(name, "r")
        return real_stat(path, **options)


def report(kind, error, trace):
    """Prints a traceback without this file's frames, and with the source's lines as decoded."""
    import linecache
    import traceback

    linecache.cache[source] = (len(text), None, text.splitlines(True), source)
    lines = traceback.format_exception(kind, error, trace)
    own_frame = '  File "' + report.__code__.co_filename
    sys.stderr.writelines(it for it in lines if not it.startswith(own_frame))


def has_large_stack():
    try:
        import resource
    except ImportError:
        return False
    return not 0 <= resource.getrlimit(resource.RLIMIT_STACK)[0] < LARGE_STACK


def run_in_thread():
    import threading

    errors = []

    def run():
        try:
            exec(code, vars(main))
        except BaseException as error:
            errors.append(error)

    threading.stack_size(LARGE_STACK)
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    if errors:
        raise errors[0]


def start_watching():
    sys.path[0] = os.path.dirname(report.__code__.co_filename)
    import rulesim_watch

    def write(report):
        with real_open(os.environ["RULESIM_WATCHED"], "w", encoding="utf-8") as file:
            file.write(report)

    rulesim_watch.start(probes, vars(main), watching == "full", write)
    sys.setrecursionlimit(sys.getrecursionlimit() + 50)


watching = os.environ.get("RULESIM_WATCH")
with real_open(sys.argv[1] + (".watched" if watching else ""), "rb") as compiled:
    code, probes, text, package, folders = marshal.loads(compiled.read())
del sys.argv[:2]
source = sys.argv[0]
launcher = sys.modules["__main__"]  # Keeps this module alive once it has been replaced.
main = sys.modules["__main__"] = type(sys)("__main__")
vars(main).update(__file__=source, __package__=package, __builtins__=builtins)
if probes:
    start_watching()  # Before the user's folder can hide a module that this imports.
sys.path[0] = os.path.dirname(source)
sys.path.extend(folders)
builtins.open = io.open = Open()
os.stat = Stat()
sys.excepthook = report
if "setrecursionlimit" in text and not has_large_stack():
    run_in_thread()
else:
    # This file's frames do not count against the solution.
    sys.setrecursionlimit(sys.getrecursionlimit() + 2)
    exec(code, vars(main))

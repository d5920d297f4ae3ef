"""Compiles a solution and its launcher once, and prints the interpreter's own path.

Usage: compile.py TEXT SOURCE CODE FOLDER...

TEXT holds the source in UTF-8. The folders are the user's, nearest first. The solution is compiled
a second time with probes, as CODE.watched.
"""

import ast
import marshal
import os
import py_compile
import sys

OWN_FOLDER = os.path.dirname(__file__)


def needed_names(tree):
    """The names that the module reads and can have only from an import."""
    read, bound = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            bound.add(node.name)
    return read - bound


def forgive_stray_imports(tree):
    """Lets an import fail if nothing needs it, as with one that an editor added by itself."""
    needed = needed_names(tree) | {"*"}
    for index, node in enumerate(tree.body):
        is_import = isinstance(node, (ast.Import, ast.ImportFrom))
        if not is_import or getattr(node, "module", None) == "__future__":
            continue
        if needed.isdisjoint(it.asname or it.name.split(".")[0] for it in node.names):
            guard = ast.parse("try: pass\nexcept ImportError: pass").body[0]
            for part in ast.walk(guard):
                ast.copy_location(part, node)
            guard.body = [node]
            tree.body[index] = guard


def main():
    text_path, source, code_path, *folders = sys.argv[1:]
    for name, compiled in ("launch.py", "launch.pyc"), ("watch.py", "rulesim_watch.pyc"):
        paths = (os.path.join(OWN_FOLDER, it) for it in (name, compiled))
        py_compile.compile(*paths, doraise=True)
    with open(text_path, encoding="utf-8") as file:
        text = file.read()
    sys.tracebacklimit = 0
    sys.setrecursionlimit(10**4)  # The tree of a long expression is a deep one.
    tree = ast.parse(text, source)
    forgive_stray_imports(tree)
    code = compile(tree, source, "exec")

    # `from ..tools import x` makes a package of the two folders that the source is in.
    levels = max([it.level for it in ast.walk(tree) if isinstance(it, ast.ImportFrom)] + [0])
    root, package = os.path.dirname(source), []
    for _ in range(levels):
        root, name = os.path.split(root)
        package.insert(0, name)
    context = (text, ".".join(package) or None, [root] + folders)
    with open(code_path, "wb") as file:
        marshal.dump((code, None) + context, file)
    sys.path.insert(0, OWN_FOLDER)
    from probes import instrument

    try:
        probed = instrument(tree)
        code = compile(tree, source, "exec")
    except (SyntaxError, RecursionError):  # The probes nest its blocks too deep.
        probed = None
    with open(code_path + ".watched", "wb") as file:
        marshal.dump((code, probed) + context, file)
    sys.stdout.buffer.write(sys.executable.encode())


if __name__ == "__main__":
    main()

"""Compiles a solution and its launcher once, and prints the interpreter's own path.

Usage: compile.py LAUNCHER TEXT SOURCE CODE FOLDER...

TEXT holds the source in UTF-8. The folders are the user's, nearest first.
"""

import ast
import marshal
import os
import py_compile
import sys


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
    launcher, text_path, source, code_path, *folders = sys.argv[1:]
    py_compile.compile(launcher, launcher + "c", doraise=True)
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
    with open(code_path, "wb") as file:
        marshal.dump((code, text, ".".join(package) or None, [root] + folders), file)
    sys.stdout.buffer.write(sys.executable.encode())


main()

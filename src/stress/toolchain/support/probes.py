"""Puts a probe after each statement of a solution, for watch.py. A probe is a call with its number.

A boundary is a probe where a phase of a round may end: round a block or a call, or round a pass.
"""

import ast

HOOK = "__rulesim_probe__"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOOPS = (ast.For, ast.While)
# After these a probe would see nothing new, never run, or not be allowed.
UNPROBED = DEFINITIONS + (ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Pass)
UNPROBED += (ast.Return, ast.Break, ast.Continue, ast.Raise)


class Prober:
    def __init__(self, tree):
        self.functions = {it.name for it in ast.walk(tree) if isinstance(it, DEFINITIONS)}
        self.probes = []  # Each one's line, whether it is a boundary, and any function it ends.

    def probe(self, node, is_boundary):
        self.probes.append((node.lineno, is_boundary, getattr(node, "name", None)))
        return self.parsed(f"{HOOK}({len(self.probes) - 1})", node)

    def parsed(self, code, place):
        statement = ast.parse(code).body[0]
        for part in ast.walk(statement):
            ast.copy_location(part, place)
        return statement

    def is_phase(self, statement):
        calls = (it.func for it in ast.walk(statement) if isinstance(it, ast.Call))
        names = (getattr(it, "id", None) or getattr(it, "attr", None) for it in calls)
        return hasattr(statement, "body") or not self.functions.isdisjoint(names)

    def block(self, statements):
        probed = []
        phases = [self.is_phase(it) for it in statements] + [False]
        for index, statement in enumerate(statements):
            self.descend(statement)
            probed.append(statement)
            is_docstring = isinstance(statement, ast.Expr) and not any(
                isinstance(it, ast.Call) for it in ast.walk(statement)
            )
            if not isinstance(statement, UNPROBED) and not is_docstring:
                probed.append(self.probe(statement, phases[index] or phases[index + 1]))
        return probed

    def descend(self, node):
        for part in getattr(node, "handlers", []) + getattr(node, "cases", []):
            self.descend(part)
        for field in ("body", "orelse", "finalbody"):
            if getattr(node, field, None):
                setattr(node, field, self.block(getattr(node, field)))
        # A pass or a call may end at any statement, as by `continue` or `return`.
        if isinstance(node, LOOPS + (ast.FunctionDef,)):
            guard = self.parsed("try: pass\nfinally: pass", node)
            guard.body, guard.finalbody = node.body, [self.probe(node, True)]
            node.body = [self.probe(node, True), guard] if isinstance(node, LOOPS) else [guard]


def instrument(tree):
    """Changes the tree, and lists its probes."""
    prober = Prober(tree)
    prober.descend(tree)
    return prober.probes

"""Records how a solution's variables change, as the probes of probes.py are passed.

The report is JSON, which src/difference/watched.rs reads. Its clock ticks at each look.
"""

import atexit
import builtins
import json
import sys
from collections import deque
from itertools import islice
from time import process_time

MOST_ITEMS = 128  # Of a longer collection only the start is seen. watched.rs has the same number.
DEPTH = 5
OUTER_CALLS = 3
SCALARS = {int, bool, str, type(None)}
WHOLE = None  # The key of the only item of a variable that is no collection.

# A brief watch looks at each boundary so many times, for so many seconds. A full one looks at every
# probe for a while, and then at the boundaries alone.
BRIEF_LOOKS, BRIEF_TIME = 24, 0.25
STATEMENTS_TIME, FULL_TIME = 2.0, 4.0


def is_users(kind):
    return kind.__module__ in ("__main__", "types") and kind.__name__ != "module"


def fields(value):
    """The named parts of an object, a class or a dict of names, or else None."""
    kind = value if isinstance(value, type) else type(value)
    if isinstance(value, dict):
        return value if value and all(type(key) is str for key in value) else None
    if not is_users(kind) or isinstance(value, (tuple, list)) or hasattr(kind, "__members__"):
        return None
    names = getattr(value, "__dict__", None) or getattr(kind, "__slots__", ())
    return {it: getattr(value, it, None) for it in names if not it.startswith("__")}


def contents(value):
    """A value in the terms of JSON, one level deep."""
    if isinstance(value, (list, tuple, deque, bytearray)):
        return list(islice(value, MOST_ITEMS))
    if isinstance(value, (set, frozenset)):
        return sorted(islice(value, MOST_ITEMS), key=repr)
    if isinstance(value, float):
        return int(value) if value.is_integer() else str(value)
    if hasattr(type(value), "tolist"):
        return value.tolist()
    if hasattr(type(value), "__members__"):
        return value.name
    named = fields(value)
    if named is None and isinstance(value, dict):
        return list(islice(value.items(), MOST_ITEMS))
    return named


class Copy:
    """Stands for a value that is not plain JSON, and equals any that has the same contents."""

    def __init__(self, copied, is_too_deep):
        self.copied, self.is_too_deep = copied, is_too_deep

    def __eq__(self, other):
        return self.is_too_deep or type(other) not in SCALARS and self.copied == contents(other)


def copy(value, depth=DEPTH):
    """A deep copy, made so that `==` tells quickly whether the value has changed since."""
    kind = type(value)
    if kind in SCALARS:
        return value
    if depth == 0:
        return Copy(None, True)
    if kind in (list, tuple) and len(value) <= MOST_ITEMS:
        is_flat = SCALARS.issuperset(map(type, value))
        return value[:] if is_flat else kind([copy(it, depth - 1) for it in value])
    inner = contents(value)
    if isinstance(inner, dict):
        return Copy({name: copy(it, depth - 1) for name, it in inner.items()}, False)
    return Copy(copy(inner, depth), False)


def is_same(copied, value):
    try:
        return bool(copied == value)
    except Exception:  # The `__eq__` of another class has been asked.
        return False


class Watcher:
    def __init__(self, probes, module, is_full):
        self.probes, self.module, self.is_full = probes, module, is_full
        self.counts = [0] * len(probes)
        self.limits = [sys.maxsize if is_full else BRIEF_LOOKS * it[1] for it in probes]
        self.looks = []  # The probe of each.
        self.changes = []
        self.copies = {}  # For each variable, a copy of each item.
        self.exits = {it[2]: number for number, it in enumerate(probes)}
        self.started = process_time()
        self.exact_until = None  # When a full watch ceased to look after every statement.
        self.is_complete = True
        self.is_looking = False

    def probe(self, number):
        if self.is_looking:  # A look has run the solution's own `__eq__`, `__hash__` or `__repr__`.
            return
        self.counts[number] += 1
        if self.counts[number] <= self.limits[number]:
            self.is_looking = True
            try:
                self.look(number, sys._getframe(1))
                self.keep_time()
            except Exception:  # Whatever goes wrong here, the solution must run on as it would.
                self.give_up()
            self.is_looking = False

    def keep_time(self):
        spent = process_time() - self.started
        if spent > (FULL_TIME if self.is_full else BRIEF_TIME):
            self.give_up()
        elif spent > STATEMENTS_TIME and self.exact_until is None:
            self.exact_until = len(self.looks)
            self.limits = [sys.maxsize * it[1] for it in self.probes]

    def give_up(self):
        self.limits, self.is_complete = [0] * len(self.probes), False

    def look(self, number, frame):
        self.looks.append(number)
        scopes = []
        while frame:
            if frame.f_globals is self.module and not frame.f_code.co_name.startswith("<"):
                scopes.append(frame)
            frame = frame.f_back
        self.compare_all("", "", self.module, 2)
        outer, names = set(map(id, self.module.values())), set()
        for frame in scopes[: -OUTER_CALLS - 1 : -1]:
            function = frame.f_code.co_name
            # Only the first call is learnt from, since an outer function has no other in a case.
            is_wanted = self.is_full or self.counts[self.exits.get(function, number)] <= 1
            if is_wanted and function not in names:
                # A collection that was passed in is known by its name outside.
                own = frame.f_locals.items()
                own = {name: it for name, it in own if type(it) in SCALARS or id(it) not in outer}
                self.compare_all(function, "", own, 2)
                outer.update(map(id, own.values()))
                names.add(function)

    def compare_all(self, function, prefix, variables, depth):
        for name, value in list(variables.items()):
            kind = type(value)
            old = self.copies.get((function, prefix, name))
            if kind in SCALARS:
                if (old is None or not is_same(old.get(WHOLE, old), value)) and name[:2] != "__":
                    self.compare((function, prefix, name), {WHOLE: value})
            elif kind is list and old is not None and is_same(list(old.values()), value):
                pass
            elif name[:2] != "__" and (kind is type or not callable(value)):
                self.compare_parts(function, prefix, name, value, depth)

    def compare_parts(self, function, prefix, name, value, depth):
        if isinstance(value, dict) and fields(value) is None:
            return self.compare((function, prefix, name), dict(islice(value.items(), MOST_ITEMS)))
        inner = contents(value)
        if isinstance(inner, list):
            self.compare((function, prefix, name), dict(enumerate(inner)))
        elif isinstance(inner, dict) and depth > 0:
            self.compare_all(function, f"{prefix}{name}.", inner, depth - 1)
        elif inner is not None:
            self.compare((function, prefix, name), {WHOLE: inner})

    def compare(self, variable, items):
        old = self.copies.get(variable, {})
        if is_same(old, items):
            return
        new, changed = {}, []
        for key, item in items.items():
            if key in old and is_same(old[key], item):
                new[key] = old[key]
            else:
                new[key] = copy(item)
                changed.append((copy(key), new[key]))
        removed = [copy(key) for key in old if key not in items]
        self.copies[variable] = new
        function, prefix, name = variable
        self.changes.append((len(self.looks), function, prefix + name, changed, removed))

    def report(self, write):
        self.is_looking = True
        if self.is_complete:
            self.look(None, None)
        report = {
            "probes": [(*probe, count) for probe, count in zip(self.probes, self.counts)],
            "looks": self.looks,
            "changes": self.changes,
            "exact_until": self.exact_until,
        }
        write(json.dumps(report, default=lambda it: it.copied))


def start(probes, module, is_full, write):
    watcher = Watcher(probes, module, is_full)
    builtins.__rulesim_probe__ = watcher.probe
    atexit.register(watcher.report, write)

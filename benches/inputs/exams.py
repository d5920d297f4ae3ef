"""Inputs at the judges' limits for coding-exam puzzles from Baekjoon and Codetree."""

from collections.abc import Callable
from itertools import accumulate, product
from random import Random

from .grids import SIDES, Lines, fill, scatter

Cell = tuple[int, int]


def codetree_bread(rng: Random, side: int, people: int) -> Lines:
    """Camps in the north and stores in the south, spaced so that they never shut anyone out."""
    lots = list(product(range(0, side, 2), repeat=2))
    half = len(lots) // 2
    town = [[0] * side for _ in range(side)]
    for r, c in rng.sample(lots[:half], people):
        town[r][c] = 1
    return [(side, people), *town, *((r + 1, c + 1) for r, c in rng.sample(lots[half:], people))]


def microbe_research(rng: Random, side: int, experiments: int) -> Lines:
    """Rectangles small enough for many colonies to share the dish."""
    yield side, experiments
    for _ in range(experiments):
        width, height = rng.randint(1, side // 3), rng.randint(1, side // 3)
        x, y = rng.randint(0, side - width), rng.randint(0, side - height)
        yield x, y, x + width, y + height


def baggage_conveyor(rng: Random, side: int, bags: int) -> Lines:
    """Long belts that fill the hall and merge towards one bay, with bags due over 100 turns."""
    codes = {(1, 0): 1, (0, -1): 2, (-1, 0): 3, (0, 1): 4}
    cells = list(product(range(side), repeat=2))
    hall = [[0] * side for _ in range(side)]
    hall[0][0] = 9
    stack = [(0, 0)]
    while stack:
        r, c = stack.pop()
        around = [(r + dr, c + dc) for dr, dc in SIDES]
        if new := [(y, x) for y, x in around if (y, x) in cells and hall[y][x] == 0]:
            y, x = rng.choice(new)
            hall[y][x] = codes[r - y, c - x]
            stack += [(r, c), (y, x)]
    yield (side,)
    yield from hall
    yield (bags,)
    for r, c in rng.sample(cells[1:], bags):
        yield rng.randint(1, 100), r + 1, c + 1, rng.randint(1, 100)


def lake_waves(rng: Random, cases: int, side: int, catapults: int) -> Lines:
    """Full catapults that throw early and often, so that most stones land within the 50 turns."""
    yield (cases,)
    for _ in range(cases):
        yield side, side, catapults
        for _ in range(catapults):
            start, interval, weight = rng.randint(1, 10), rng.randint(1, 5), rng.randint(1, 50)
            yield rng.randrange(side), start, interval, weight, rng.randint(1, side), 10


def fishing_king(rng: Random, side: int) -> Lines:
    """A shark on every cell."""
    cells = list(product(range(1, side + 1), repeat=2))
    rng.shuffle(cells)
    yield side, side, len(cells)
    for (r, c), size in zip(cells, rng.sample(range(1, 10_001), len(cells)), strict=True):
        yield r, c, rng.randint(0, 1000), rng.randint(1, 4), size


def tornado(rng: Random, side: int) -> Lines:
    """Sand everywhere but on the centre."""
    sand = [[rng.randint(1, 1000) for _ in range(side)] for _ in range(side)]
    sand[side // 2][side // 2] = 0
    return [(side,), *sand]


def meals(tank: dict[Cell, tuple[int, int]], shark: Cell) -> int:
    """The size of Teen Shark's search tree. A fish is its number and its heading, from 0."""
    ways = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]
    tank = dict(tank)
    _, heading = tank.pop(shark)
    for number, way in sorted(tank.values()):
        r, c = next(cell for cell in tank if tank[cell][0] == number)
        while True:
            y, x = r + ways[way][0], c + ways[way][1]
            if 0 <= y < 4 and 0 <= x < 4 and (y, x) != shark:
                break
            way = (way + 1) % 8
        del tank[r, c]
        if (y, x) in tank:
            tank[r, c] = tank[y, x]
        tank[y, x] = number, way
    (r, c), (dr, dc) = shark, ways[heading]
    ahead = [(r + far * dr, c + far * dc) for far in (1, 2, 3)]
    return 1 + sum(meals(tank, cell) for cell in ahead if cell in tank)


def teen_shark(rng: Random) -> Lines:
    """The longest search of 100 random tanks, since most hunts end after a meal or two."""
    cells = list(product(range(4), range(4)))
    schools = ([(n, rng.randrange(8)) for n in rng.sample(range(1, 17), 16)] for _ in range(100))
    tanks = (dict(zip(cells, school, strict=True)) for school in schools)
    tank = max(tanks, key=lambda tank: meals(tank, (0, 0)))
    for r in range(4):
        yield [value for c in range(4) for value in (tank[r, c][0], tank[r, c][1] + 1)]


def castle_defense(rng: Random, side: int, reach: int) -> Lines:
    """Enemies on half of the cells, so that the archers have targets to the last turn."""
    return [(side, side, reach), *scatter(rng, side, side, 0.5)]


def adult_shark(rng: Random, side: int, sharks: int, scent: int) -> Lines:
    """About as many sharks as can each have an empty cell beside them.

    A lasting scent keeps the survivors apart for all 1,000 seconds.
    """
    cells = list(product(range(side), repeat=2))
    empty = {(r, c) for r, c in cells if (r + 2 * c) % 5 == 0}
    homes = [(r, c) for r, c in cells if any((r + dr, c + dc) in empty for dr, dc in SIDES)]
    sea = [[0] * side for _ in range(side)]
    for number, (r, c) in enumerate(rng.sample(homes, sharks), 1):
        sea[r][c] = number
    yield side, sharks, scent
    yield from sea
    yield [rng.randint(1, 4) for _ in range(sharks)]
    yield from (rng.sample(range(1, 5), 4) for _ in range(4 * sharks))


def island_bridges(rng: Random, side: int) -> Lines:
    """Six islands in two rows, which bridges can always join, and in many ways."""
    sea = [[0] * side for _ in range(side)]
    for left in (0, side // 2 - 1, side - 2):
        fill(sea, rng.randint(0, 1), left, 2, 1)
        fill(sea, side - 2 - rng.randint(0, 1), left, 2, 1)
    return [(side, side), *sea]


def firestorm(rng: Random, power: int, storms: int) -> Lines:
    """Thick ice, so that it lasts as long as it can."""
    side = 2**power
    yield power, storms
    yield from ([rng.randint(90, 100) for _ in range(side)] for _ in range(side))
    yield [rng.randint(0, power) for _ in range(storms)]


def color_bombs(rng: Random, side: int, colours: int) -> Lines:
    """Few stones and red bombs: the bundles are small, and the rounds many."""
    things, weights = range(-1, colours + 1), [1, 1] + [4] * colours
    return [(side, colours), *(rng.choices(things, weights, k=side) for _ in range(side))]


def tree_tycoon(rng: Random, side: int, years: int) -> Lines:
    """Tall trees, which keep about half of the cells in tonics."""
    yield side, years
    yield from ([rng.randint(0, 100) for _ in range(side)] for _ in range(side))
    yield from ((rng.randint(1, 8), rng.randint(1, min(side, 10))) for _ in range(years))


def dragon_curve_rows(rng: Random, curves: int, generation: int) -> Lines:
    """Curves of one generation, anywhere that they fit."""
    steps = [(0, 1), (-1, 0), (0, -1), (1, 0)]
    yield (curves,)
    for _ in range(curves):
        ways = [rng.randrange(4)]
        for _ in range(generation):
            ways += [(way + 1) % 4 for way in reversed(ways)]
        rows, cols = ([0, *accumulate(steps[way][axis] for way in ways)] for axis in (0, 1))
        r, c = (rng.randint(-min(line), 100 - max(line)) for line in (rows, cols))
        yield r, c, ways[0], generation


AT_LIMITS: list[tuple[Callable[..., Lines], dict[str, int]]] = [
    (codetree_bread, {"side": 15, "people": 30}),
    (microbe_research, {"side": 15, "experiments": 50}),
    (baggage_conveyor, {"side": 8, "bags": 30}),
    (lake_waves, {"cases": 10, "side": 30, "catapults": 50}),
    (fishing_king, {"side": 100}),
    (tornado, {"side": 499}),
    (teen_shark, {}),
    (castle_defense, {"side": 15, "reach": 10}),
    (adult_shark, {"side": 20, "sharks": 300, "scent": 1000}),
    (island_bridges, {"side": 10}),
    (firestorm, {"power": 6, "storms": 1000}),
    (color_bombs, {"side": 20, "colours": 5}),
    (tree_tycoon, {"side": 15, "years": 100}),
    (dragon_curve_rows, {"curves": 20, "generation": 10}),
]

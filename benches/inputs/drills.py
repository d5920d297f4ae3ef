"""Inputs for the short drills: searches, flood fills and small enumerations."""

from collections.abc import Callable
from itertools import product
from random import Random
from string import ascii_uppercase

from .grids import SIDES, Grid, Lines, fill, scatter


def uniform(rng: Random, side: int, least: int, most: int) -> Grid:
    return [[rng.randint(least, most) for _ in range(side)] for _ in range(side)]


def packed(grid: Grid, symbols: str = "0123456789") -> Lines:
    return (["".join(symbols[value] for value in row)] for row in grid)


def home_security(rng: Random, cases: int, side: int) -> Lines:
    """Cities from a quarter built up to nearly full, at any fee."""
    yield (cases,)
    for _ in range(cases):
        yield side, rng.randint(1, 10)
        yield from scatter(rng, side, side, rng.uniform(0.25, 0.9))


def dessert_cafe(rng: Random, cases: int, side: int) -> Lines:
    """Every kind of dessert is on sale, so that tours go far before one repeats."""
    yield (cases,)
    for _ in range(cases):
        yield (side,)
        yield from uniform(rng, side, 1, 100)


def honey_harvest(rng: Random, cases: int, side: int, hives: int) -> Lines:
    """Long stretches have the most subsets."""
    yield (cases,)
    for _ in range(cases):
        yield side, hives, rng.randint(10, 30)
        yield from uniform(rng, side, 1, 9)


def housing_complexes(rng: Random, side: int) -> Lines:
    """Not quite enough houses to join up, which gives complexes of many sizes."""
    return [(side,), *packed(scatter(rng, side, side, 0.55))]


def alphabet(rng: Random, side: int) -> Lines:
    """No letter comes twice within four steps, where a random board would stop most walks early.

    Z is only in the far corner, so no search can end by finding a walk with every letter.
    """
    z = ascii_uppercase.index("Z")
    board = [[0] * side for _ in range(side)]
    for r, c in product(range(side), repeat=2):
        near = {
            board[y][x]
            for y, x in product(range(r + 1), range(side))
            if (y, x) < (r, c) and r - y + abs(c - x) <= 4
        }
        board[r][c] = rng.choice([n for n in range(z) if n not in near])
    board[-1][-1] = z
    return [(side, side), *packed(board, ascii_uppercase)]


def monkey_horse(rng: Random, side: int, leaps: int) -> Lines:
    """Few obstacles: most cells are reached with any number of leaps left."""
    field = scatter(rng, side, side, 0.15)
    fill(field, 0, 0, 3, 0)
    fill(field, side - 3, side - 3, 3, 0)
    return [(leaps,), (side, side), *field]


def easy_distances(rng: Random, side: int) -> Lines:
    """Nearly all the open ground has a way to the target, which stands in a clearing."""
    ground = scatter(rng, side, side, 0.85)
    r, c = rng.randrange(side - 2), rng.randrange(side - 2)
    fill(ground, r, c, 3, 1)
    ground[r + 1][c + 1] = 2
    return [(side, side), *ground]


def chessboard(rng: Random, side: int) -> Lines:
    """Chance colours, so that no cut is a chessboard already."""
    return [(side, side), *packed(scatter(rng, side, side, 0.5), "BW")]


def greedy_panda(rng: Random, side: int) -> Lines:
    """A rough slope, where a random forest would have no walk of more than a dozen cells or so."""
    rise = 1_000_000 // (2 * side + 1)
    yield (side,)
    for r in range(side):
        yield [rise * (r + c) + rng.randint(1, 2 * rise) for c in range(side)]


def treasure_island(rng: Random, side: int) -> Lines:
    """One large island with lakes, so that every search covers most of the map."""
    return [(side, side), *packed(scatter(rng, side, side, 0.85), "WL")]


def cheese(rng: Random, side: int) -> Lines:
    """A slab that fills the board, with too few holes to hasten the melting much."""
    slab = scatter(rng, side - 2, side - 2, 0.95)
    return [(side, side), [0] * side, *([0, *row, 0] for row in slab), [0] * side]


def pied_piper(rng: Random, side: int) -> Lines:
    """Each arrow points to any neighbour."""

    def arrow(r: int, c: int) -> int:
        ways = [d for d, (dr, dc) in enumerate(SIDES) if 0 <= r + dr < side and 0 <= c + dc < side]
        return rng.choice(ways)

    arrows = [[arrow(r, c) for c in range(side)] for r in range(side)]
    return [(side, side), *packed(arrows, "RDLU")]


def harvest(rng: Random, cases: int, side: int) -> Lines:
    """The work depends on the side alone."""
    yield (cases,)
    for _ in range(cases):
        yield (side,)
        yield from packed(uniform(rng, side, 0, 5))


def snail(rng: Random, cases: int, side: int) -> Lines:
    """A case is only its side, so there is nothing to draw."""
    return [(cases,), *[(side,)] * cases]


def joining_digits(rng: Random, cases: int) -> Lines:
    """All ten digits are in use, so that most walks spell a number of their own."""
    yield (cases,)
    for _ in range(cases):
        yield from uniform(rng, 4, 0, 9)


def minesweeper(rng: Random, cases: int, side: int) -> Lines:
    """From boards that one opening nearly clears to boards with thousands of small ones."""
    yield (cases,)
    for _ in range(cases):
        yield (side,)
        yield from packed(scatter(rng, side, side, rng.uniform(0.03, 0.2)), ".*")


AT_LIMITS: list[tuple[Callable[..., Lines], dict[str, int]]] = [
    (home_security, {"cases": 50, "side": 20}),
    (dessert_cafe, {"cases": 50, "side": 20}),
    (honey_harvest, {"cases": 50, "side": 10, "hives": 5}),
    (housing_complexes, {"side": 25}),
    (alphabet, {"side": 20}),
    (monkey_horse, {"side": 200, "leaps": 30}),
    (easy_distances, {"side": 1000}),
    (chessboard, {"side": 50}),
    (greedy_panda, {"side": 500}),
    (treasure_island, {"side": 50}),
    (cheese, {"side": 100}),
    (pied_piper, {"side": 1000}),
    (harvest, {"cases": 50, "side": 49}),
    (snail, {"cases": 50, "side": 10}),
    (joining_digits, {"cases": 50}),
    (minesweeper, {"cases": 50, "side": 300}),
]

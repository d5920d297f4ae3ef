"""Inputs for the puzzles that have rivals in Python as well as in C++."""

from itertools import product
from random import Random

from .grids import SIDES, Lines, fill, scatter


def forest(rng: Random, side: int, golems: int) -> Lines:
    """Evenly spread golems fall furthest."""
    yield side, side, golems
    yield from ((rng.randint(2, side - 1), rng.randrange(4)) for _ in range(golems))


def escape(rng: Random, side: int, cube: int, anomalies: int) -> Lines:
    """The passage is on the east, the exit in the north-west corner, and the anomalies are slow."""
    floor = scatter(rng, side, side, 0.02)
    faces = scatter(rng, 5 * cube, cube, 0.05)
    corner = (side - cube) // 2
    fill(floor, corner - 1, corner - 1, cube + 2, 1)
    fill(floor, corner, corner, cube, 3)
    floor[corner][corner + cube : corner + cube + 2] = 0, 0
    floor[0][:2] = 4, 0
    faces[cube - 2][-1] = faces[cube - 1][-1] = 0
    faces[-1][0] = 2
    starts = [(r, c) for r in range(side - 2, side) for c in range(side) if floor[r][c] == 0]
    yield side, cube, anomalies
    yield from floor + faces
    for r, c in rng.sample(starts, anomalies):
        yield r, c, rng.randrange(4), rng.randint(20, 100)


def tail(rng: Random, side: int, teams: int, rounds: int) -> Lines:
    """Tracks that lie inside one another, nearly full."""
    yard = [[0] * side for _ in range(side)]
    for inset in range(0, 2 * teams, 2):
        r, c, track = inset, inset, []
        for (dr, dc), _ in product(SIDES, range(side - 1 - 2 * inset)):
            r, c = r + dr, c + dc
            track.append((r, c))
        people, head = max(3, len(track) - rng.randrange(3)), rng.randrange(len(track))
        for place, mark in enumerate([1] + [2] * (people - 2) + [3] + [4] * (len(track) - people)):
            r, c = track[(head + place) % len(track)]
            yard[r][c] = mark
    return [(side, teams, rounds), *yard]


def tomatoes(rng: Random, side: int, levels: int) -> Lines:
    """Two ripe tomatoes, and so few gaps that none is cut off."""
    box = scatter(rng, side * levels, side, 0.02, value=-1)
    for _ in range(2):
        rng.choice(box)[rng.randrange(side)] = 1
    return [(side, side, levels), *box]


def wall_break(rng: Random, rows: int, cols: int) -> Lines:
    """Barriers with gaps at alternate ends: most cells are reached with and without the hammer."""
    maze = scatter(rng, rows, cols, 0.15)
    for number, r in enumerate(range(40, rows - 5, 40)):
        maze[r] = [1] * cols
        fill(maze, r - 2, 0 if number % 2 else cols - 5, 5, 0)
    fill(maze, 0, 0, 3, 0)
    fill(maze, rows - 3, cols - 3, 3, 0)
    return [(rows, cols), *(["".join(map(str, row))] for row in maze)]


def dust(rng: Random, rows: int, cols: int, rounds: int) -> Lines:
    """Dust everywhere, so that no cell is idle."""
    room = [[rng.randint(200, 1000) for _ in range(cols)] for _ in range(rows)]
    room[rows // 3][0] = room[rows // 3 + 1][0] = -1
    return [(rows, cols, rounds), *room]


def laboratory(rng: Random, side: int) -> Lines:
    """An open floor, with two viruses near enough to a corner to be shut in."""
    lab = [[0] * side for _ in range(side)]
    for r, c in rng.sample([(0, 0), (0, 1), (1, 0), (1, 1)], 2):
        lab[r][c] = 2
    return [(side, side), *lab]


def fireballs(rng: Random, side: int, rounds: int) -> Lines:
    """A full grid that stays nearly full, where a random one would burn out in a few dozen rounds.

    A speed is a multiple of the stride, so a fireball keeps to its lattice of cells. Three
    lattices collide, and the others drift as blocks.
    """
    stride = 5
    lattices = list(product(range(1, stride + 1), repeat=2))
    colliding = rng.sample(lattices, 3)
    balls = []
    for top, left in lattices:
        speed, drift = rng.randrange(stride, 1001, side), rng.randrange(8)
        for r, c in product(range(top, side + 1, stride), range(left, side + 1, stride)):
            way = rng.randrange(8) if (top, left) in colliding else drift
            balls.append((r, c, rng.randint(1, 1000), speed, way))
    rng.shuffle(balls)
    return [(side, len(balls), rounds), *balls]


def reindeer(rng: Random, side: int) -> Lines:
    """A depth-first maze, with enough partitions taken out to give it many loops."""
    maze = [["#"] * side for _ in range(side)]
    stack = [(1, 1)]
    while stack:
        r, c = stack.pop()
        maze[r][c] = "."
        rooms = [(r + 2 * dr, c + 2 * dc) for dr, dc in SIDES]
        if new := [(y, x) for y, x in rooms if 0 < y < side and 0 < x < side and maze[y][x] == "#"]:
            y, x = rng.choice(new)
            maze[(r + y) // 2][(c + x) // 2] = "."
            stack += [(r, c), (y, x)]
    for r, c in product(range(1, side - 1), repeat=2):
        if (r + c) % 2 == 1 and rng.random() < 0.15:
            maze[r][c] = "."
    maze[-2][1], maze[1][-2] = "S", "E"
    return (["".join(row)] for row in maze)


def bricks(rng: Random, cases: int) -> Lines:
    """Nearly full boards with long chains, which four shots rarely clear."""
    shots, cols, rows = 4, 12, 15
    yield (cases,)
    for _ in range(cases):
        gaps = [rng.randrange(3) for _ in range(cols)]
        yield shots, cols, rows
        for r in range(rows):
            powers = [rng.randint(2, 6) if rng.random() < 0.2 else 1 for _ in range(cols)]
            yield [0 if r < gap else power for gap, power in zip(gaps, powers, strict=True)]

"""Escape from the Unknown Space: searches the cube, then plays the floor turn by turn."""

from collections import deque

STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0)]
EAST, WEST, SOUTH, NORTH, TOP = range(5)
RIGHT_OF = {SOUTH: EAST, EAST: NORTH, NORTH: WEST, WEST: SOUTH}
LEFT_OF = {right: face for face, right in RIGHT_OF.items()}
OPEN, WALL, MACHINE, CUBE, EXIT = range(5)

Grid = list[list[int]]
Spot = tuple[int, int, int]  # face, row, column


def read_rows(count: int) -> Grid:
    return [list(map(int, input().split())) for _ in range(count)]


def find(grid: Grid, value: int) -> tuple[int, int]:
    return next((r, row.index(value)) for r, row in enumerate(grid) if value in row)


def rim(face: int, column: int, last: int) -> tuple[int, int]:
    """The cell of the top that lies above a column of a side."""
    return [(last - column, last), (column, 0), (last, column), (0, last - column)][face]


def over_edge(face: int, r: int, c: int, last: int) -> Spot:
    """Where a cell just off a face really is."""
    if face != TOP:
        if r < 0:
            return (TOP, *rim(face, c, last))
        return (LEFT_OF[face], r, last) if c < 0 else (RIGHT_OF[face], r, 0)
    if c > last:
        return EAST, 0, last - r
    if c < 0:
        return WEST, 0, r
    return (SOUTH, 0, c) if r > last else (NORTH, 0, last - c)


def cross_cube(faces: list[Grid], door: Spot) -> int:
    last = len(faces[TOP]) - 1
    start = (TOP, *find(faces[TOP], MACHINE))
    queue = deque([(start, 0)])
    while queue:
        spot, moves = queue.popleft()
        if spot == door:
            return moves
        for dr, dc in STEPS:
            face, r, c = spot[0], spot[1] + dr, spot[2] + dc
            if face != TOP and r > last:
                continue
            if not (0 <= r <= last and 0 <= c <= last):
                face, r, c = over_edge(face, r, c, last)
            if faces[face][r][c] == OPEN:
                faces[face][r][c] = WALL
                queue.append(((face, r, c), moves + 1))
    return -1


def solve() -> int:
    n, m, count = map(int, input().split())
    floor = read_rows(n)
    faces = [read_rows(m) for _ in range(5)]
    anomalies = read_rows(count)
    tainted = {(r, c) for r, c, _, _ in anomalies}

    def passable(r: int, c: int) -> bool:
        return 0 <= r < n and 0 <= c < n and floor[r][c] in (OPEN, EXIT)

    def spread(turn: int) -> None:
        for anomaly in anomalies:
            r, c, way, period = anomaly
            if turn % period == 0:
                r, c = r + STEPS[way][0], c + STEPS[way][1]
                if passable(r, c) and floor[r][c] != EXIT:
                    anomaly[:2] = r, c
                    tainted.add((r, c))

    top, left = find(floor, CUBE)
    for face, (dr, dc) in enumerate(STEPS):
        for column in range(m):
            r, c = rim(face, column, m - 1)
            if passable(top + r + dr, left + c + dc):
                door, passage = (face, m - 1, column), (top + r + dr, left + c + dc)

    turn = cross_cube(faces, door) + 1
    if turn == 0:
        return -1
    for earlier in range(1, turn + 1):
        spread(earlier)
    if passage in tainted:
        return -1
    goal = find(floor, EXIT)
    if passage == goal:
        return turn

    seen, frontier = {passage}, [passage]
    while frontier:
        turn += 1
        spread(turn)
        reached = []
        for r, c in frontier:
            for dr, dc in STEPS:
                cell = (r + dr, c + dc)
                if cell not in seen and cell not in tainted and passable(*cell):
                    if cell == goal:
                        return turn
                    seen.add(cell)
                    reached.append(cell)
        frontier = reached
    return -1


print(solve())

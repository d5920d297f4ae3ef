"""Medusa and the Warriors, testing each cell against each warrior's shadow."""

import sys
from collections import deque

Cell = tuple[int, int]

VERTICAL_FIRST = [(-1, 0), (1, 0), (0, -1), (0, 1)]
HORIZONTAL_FIRST = [(0, -1), (0, 1), (-1, 0), (1, 0)]


def around(cell: Cell, ways: list[Cell]) -> list[Cell]:
    return [(cell[0] + dr, cell[1] + dc) for dr, dc in ways]


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def steps_to(park: Cell, roads: set[Cell]) -> dict[Cell, int]:
    steps, queue = {park: 0}, deque([park])
    while queue:
        cell = queue.popleft()
        for near in around(cell, VERTICAL_FIRST):
            if near in roads and near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


def sight(medusa: Cell, way: Cell, town: list[Cell], warriors: list[Cell]) -> set[Cell]:
    cone = {}
    for r, c in town:
        dr, dc = r - medusa[0], c - medusa[1]
        far, side = dr * way[0] + dc * way[1], dr * way[1] + dc * way[0]
        if far > 0 and abs(side) <= far:
            cone[r, c] = (far, side)
    screens = {cone[warrior] for warrior in warriors if warrior in cone}
    return {
        cell
        for cell, (far, side) in cone.items()
        if not any(
            far > f and (side == 0 if s == 0 else 0 <= (side - s) * (s // abs(s)) <= far - f)
            for f, s in screens
        )
    }


def play(medusa: Cell, town: list[Cell], warriors: list[Cell]) -> list[Cell]:
    """Prints one turn, and returns the warriors that are left."""
    warriors = [warrior for warrior in warriors if warrior != medusa]
    gazes = [sight(medusa, way, town, warriors) for way in VERTICAL_FIRST]
    stones = [sum(warrior in gaze for warrior in warriors) for gaze in gazes]
    gaze = gazes[stones.index(max(stones))]
    steps = 0
    for ways in VERTICAL_FIRST, HORIZONTAL_FIRST:
        for i, warrior in enumerate(warriors):
            if warrior in gaze:
                continue
            for near in around(warrior, ways):
                if near not in gaze and distance(near, medusa) < distance(warrior, medusa):
                    warriors[i] = near
                    steps += 1
                    break
    print(steps, max(stones), warriors.count(medusa))
    return [warrior for warrior in warriors if warrior != medusa]


def main() -> None:
    numbers = map(int, sys.stdin.read().split())
    size, count = next(numbers), next(numbers)
    medusa, park, *warriors = [(next(numbers), next(numbers)) for _ in range(count + 2)]
    town = [(r, c) for r in range(size) for c in range(size)]
    steps = steps_to(park, {cell for cell in town if next(numbers) == 0})
    if medusa not in steps:
        print(-1)
        return
    for left in range(steps[medusa] - 1, 0, -1):
        medusa = next(near for near in around(medusa, VERTICAL_FIRST) if steps.get(near) == left)
        warriors = play(medusa, town, warriors)
    print(0)


if __name__ == "__main__":
    main()

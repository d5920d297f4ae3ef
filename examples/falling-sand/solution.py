"""Regolith Reservoir, with a set of the cells that are filled."""

import sys
from itertools import pairwise

Point = tuple[int, int]

SOURCE = (500, 0)


def resting_grains(rock: set[Point], *, has_floor: bool) -> int:
    lowest = max(y for _, y in rock)
    filled = set(rock)
    path = [SOURCE]
    while path:
        x, y = path[-1]
        if y > lowest and not has_floor:
            break
        free = [(x + dx, y + 1) for dx in (0, -1, 1) if (x + dx, y + 1) not in filled]
        if free and y <= lowest:
            path.append(free[0])
        else:
            filled.add(path.pop())
    return len(filled) - len(rock)


def main() -> None:
    rock: set[Point] = set()
    for line in sys.stdin:
        corners = [tuple(map(int, corner.split(","))) for corner in line.split("->")]
        for (x1, y1), (x2, y2) in pairwise(corners):
            for x in range(min(x1, x2), max(x1, x2) + 1):
                rock.update((x, y) for y in range(min(y1, y2), max(y1, y2) + 1))
    print(resting_grains(rock, has_floor=False))
    print(resting_grains(rock, has_floor=True))


if __name__ == "__main__":
    main()

"""What the recipes for inputs share."""

from collections.abc import Iterable
from random import Random

Grid = list[list[int]]
Lines = Iterable[Iterable[object]]

SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def text(lines: Lines) -> str:
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def scatter(rng: Random, rows: int, cols: int, density: float, value: int = 1) -> Grid:
    return [rng.choices([0, value], [1 - density, density], k=cols) for _ in range(rows)]


def fill(grid: Grid, top: int, left: int, size: int, value: int) -> None:
    for row in grid[top : top + size]:
        row[left : left + size] = [value] * size

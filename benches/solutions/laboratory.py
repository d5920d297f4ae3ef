"""Laboratory: floods a copy of the grid for every choice of three walls."""

from itertools import combinations

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
EMPTY, WALL, VIRUS = range(3)


def main() -> None:
    rows, cols = map(int, input().split())
    lab = [list(map(int, input().split())) for _ in range(rows)]
    cells = [(r, c) for r in range(rows) for c in range(cols)]
    viruses = [(r, c) for r, c in cells if lab[r][c] == VIRUS]
    best = 0
    for walls in combinations([(r, c) for r, c in cells if lab[r][c] == EMPTY], 3):
        trial = [row[:] for row in lab]
        for r, c in walls:
            trial[r][c] = WALL
        stack = viruses[:]
        while stack:
            r, c = stack.pop()
            for dr, dc in STEPS:
                y, x = r + dr, c + dc
                if 0 <= y < rows and 0 <= x < cols and trial[y][x] == EMPTY:
                    trial[y][x] = VIRUS
                    stack.append((y, x))
        best = max(best, sum(row.count(EMPTY) for row in trial))
    print(best)


main()

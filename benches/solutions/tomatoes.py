"""Tomatoes: a breadth-first search from every ripe tomato."""

from collections import deque

STEPS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


def main() -> None:
    cols, rows, levels = map(int, input().split())
    box = [[list(map(int, input().split())) for _ in range(rows)] for _ in range(levels)]
    queue = deque(
        (h, r, c, 0)
        for h in range(levels)
        for r in range(rows)
        for c in range(cols)
        if box[h][r][c] == 1
    )
    day = 0
    while queue:
        h, r, c, day = queue.popleft()
        for dh, dr, dc in STEPS:
            z, y, x = h + dh, r + dr, c + dc
            if 0 <= z < levels and 0 <= y < rows and 0 <= x < cols and box[z][y][x] == 0:
                box[z][y][x] = 1
                queue.append((z, y, x, day + 1))
    print(-1 if any(0 in row for level in box for row in level) else day)


main()

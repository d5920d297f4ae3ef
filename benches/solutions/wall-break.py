"""Wall Break: a breadth-first search over a cell and the number of walls broken."""

from collections import deque

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def solve() -> int:
    rows, cols = map(int, input().split())
    maze = [list(map(int, input())) for _ in range(rows)]
    seen = [[[False] * cols for _ in range(rows)] for _ in range(2)]
    seen[0][0][0] = True
    queue = deque([(0, 0, 0, 1)])
    while queue:
        r, c, broken, length = queue.popleft()
        if r == rows - 1 and c == cols - 1:
            return length
        for dr, dc in STEPS:
            y, x = r + dr, c + dc
            if 0 <= y < rows and 0 <= x < cols:
                walls = broken + maze[y][x]
                if walls <= 1 and not seen[walls][y][x]:
                    seen[walls][y][x] = True
                    queue.append((y, x, walls, length + 1))
    return -1


print(solve())

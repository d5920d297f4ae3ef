"""Wrong: it finds a way, but not a shortest one."""

from collections import deque

rows, columns = map(int, input().split())
maze = [input() for _ in range(rows)]
start = divmod("".join(maze).index("S"), columns)


def way_out() -> str:
    ways = {start: ""}
    pending = deque([start])
    while pending:
        r, c = pending.pop()
        if maze[r][c] == "E":
            return ways[r, c]
        for letter, y, x in ("W", r, c - 1), ("S", r + 1, c), ("E", r, c + 1), ("N", r - 1, c):
            if 0 <= y < rows and 0 <= x < columns and maze[y][x] != "#" and (y, x) not in ways:
                ways[y, x] = ways[r, c] + letter
                pending.append((y, x))
    return "-1"


print(way_out())

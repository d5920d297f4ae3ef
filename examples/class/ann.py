"""A right solution to rink.rules."""

from collections import deque

rows, columns, brakes = map(int, input().split())
rink = [input() for _ in range(rows)]
start = divmod("".join(rink).index("S"), columns)


def is_ice(r: int, c: int) -> bool:
    return 0 <= r < rows and 0 <= c < columns and rink[r][c] != "#"


def fewest_pushes() -> int:
    seen = {(start, brakes)}
    queue = deque([(start, brakes, 0)])
    while queue:
        (r, c), left, pushes = queue.popleft()
        if rink[r][c] == "E":
            return pushes
        for dr, dc in (-1, 0), (0, 1), (1, 0), (0, -1):
            y, x = r, c
            while is_ice(y + dr, x + dc):
                y, x = y + dr, x + dc
            moves = [((y, x), left)]
            if left > 0 and is_ice(r + dr, c + dc):
                moves.append(((r + dr, c + dc), left - 1))
            for cell, still in moves:
                if (cell, still) not in seen:
                    seen.add((cell, still))
                    queue.append((cell, still, pushes + 1))
    return -1


print(fewest_pushes())

"""Magical Forest Exploration: drops each golem, then searches cell by cell for its spirit."""

from collections import deque

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SKY = 2  # forest row r is stored as row r + SKY


def main() -> None:
    rows, cols, count = map(int, input().split())
    bottom = rows + SKY
    grid = [[0] * (cols + 1) for _ in range(bottom + 1)]
    exits: dict[int, tuple[int, int]] = {}

    def fits(r: int, c: int) -> bool:
        if r >= bottom or not 1 < c < cols:
            return False
        row = grid[r]
        return not (row[c - 1] or row[c] or row[c + 1] or grid[r - 1][c] or grid[r + 1][c])

    def deepest(start: tuple[int, int]) -> int:
        seen = {start}
        queue = deque([start])
        while queue:
            r, c = queue.popleft()
            golem = grid[r][c]
            at_exit = exits[golem] == (r, c)
            for dr, dc in STEPS:
                y, x = r + dr, c + dc
                if y > bottom or x > cols or not grid[y][x] or (y, x) in seen:
                    continue
                if at_exit or grid[y][x] == golem:
                    seen.add((y, x))
                    queue.append((y, x))
        return max(seen)[0] - SKY

    total = 0
    for golem in range(1, count + 1):
        c, way = map(int, input().split())
        r = SKY - 1
        while True:
            if fits(r + 1, c):
                pass
            elif fits(r, c - 1) and fits(r + 1, c - 1):
                c, way = c - 1, (way - 1) % 4
            elif fits(r, c + 1) and fits(r + 1, c + 1):
                c, way = c + 1, (way + 1) % 4
            else:
                break
            r += 1
        if r < SKY + 2:
            grid = [[0] * (cols + 1) for _ in range(bottom + 1)]
            exits.clear()
            continue
        grid[r][c] = golem
        for dr, dc in STEPS:
            grid[r + dr][c + dc] = golem
        exits[golem] = (r + STEPS[way][0], c + STEPS[way][1])
        total += deepest((r, c))
    print(total)


main()

"""Sokoban, by a breadth-first search over the keeper and the set of crates."""

from collections import deque

Cell = tuple[int, int]


def fewest_steps(store: list[str]) -> int:
    def holding(codes: str) -> frozenset[Cell]:
        return frozenset(
            (r, c) for r, row in enumerate(store) for c, code in enumerate(row) if code in codes
        )

    walls, targets = holding("#"), holding(".*+")
    start = (min(holding("@+")), holding("$*"))
    steps = {start: 0}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        (r, c), crates = state
        if crates == targets:
            return steps[state]
        for dr, dc in (-1, 0), (0, 1), (1, 0), (0, -1):
            ahead, beyond = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if ahead in walls or (ahead in crates and (beyond in walls or beyond in crates)):
                continue
            following = (ahead, crates - {ahead} | {beyond} if ahead in crates else crates)
            if following not in steps:
                steps[following] = steps[state] + 1
                queue.append(following)
    return -1


def main() -> None:
    rows, _ = map(int, input().split())
    print(fewest_steps([input() for _ in range(rows)]))


if __name__ == "__main__":
    main()

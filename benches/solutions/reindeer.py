"""Reindeer Maze: Dijkstra over cell and facing, then a walk back along the best moves."""

import sys
from heapq import heappop, heappush

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
TURN = 1000

State = tuple[int, int, int]  # row, column, facing


def moves(state: State, ahead: int) -> list[tuple[State, int]]:
    """What follows a state if `ahead` is 1, or leads to it if that is -1, with the cost."""
    r, c, way = state
    dr, dc = STEPS[way]
    step = (r + ahead * dr, c + ahead * dc, way)
    return [(step, 1), ((r, c, (way + 1) % 4), TURN), ((r, c, (way - 1) % 4), TURN)]


def main() -> None:
    maze = sys.stdin.read().split()
    places = {ch: (r, c) for r, row in enumerate(maze) for c, ch in enumerate(row) if ch in "SE"}
    costs: dict[State, int] = {}
    heap = [(0, (*places["S"], 0))]
    while heap:
        cost, state = heappop(heap)
        if state in costs:
            continue
        costs[state] = cost
        for after, price in moves(state, 1):
            if after not in costs and maze[after[0]][after[1]] != "#":
                heappush(heap, (cost + price, after))

    ends = [(*places["E"], way) for way in range(4)]
    best = min(costs[end] for end in ends)
    stack = [end for end in ends if costs[end] == best]
    used = set(stack)
    while stack:
        state = stack.pop()
        for before, price in moves(state, -1):
            if before not in used and costs.get(before) == costs[state] - price:
                used.add(before)
                stack.append(before)
    print(best)
    print(len({(r, c) for r, c, _ in used}))


main()

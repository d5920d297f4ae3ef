"""Tail Catching Game: each team is a deque of cells, from head to tail."""

from collections import deque

GRASS, HEAD, BODY, TAIL, TRACK = range(5)

Cell = tuple[int, int]


def main() -> None:
    n, _, rounds = map(int, input().split())
    yard = {(r, c): int(mark) for r in range(n) for c, mark in enumerate(input().split())}
    beside = {
        (r, c): [
            near for near in ((r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)) if yard.get(near)
        ]
        for (r, c), mark in yard.items()
        if mark != GRASS
    }

    def onward(cell: Cell, behind: Cell) -> Cell:
        one, other = beside[cell]
        return other if one == behind else one

    teams = []
    for head in [cell for cell in beside if yard[cell] == HEAD]:
        team = deque([head, next(cell for cell in beside[head] if yard[cell] == BODY)])
        while yard[team[-1]] != TAIL:
            team.append(onward(team[-1], team[-2]))
        teams.append(team)
    team_at = {cell: team for team in teams for cell in team}

    throws = [[(i, c) for c in range(n)] for i in range(n)]
    throws += [[(r, i) for r in reversed(range(n))] for i in range(n)]
    throws += [lane[::-1] for lane in reversed(throws[:n])]
    throws += [lane[::-1] for lane in reversed(throws[n : 2 * n])]

    score = 0
    for turn in range(rounds):
        for team in teams:
            ahead = onward(team[0], team[1])
            del team_at[team.pop()]
            team.appendleft(ahead)
            team_at[ahead] = team
        for cell in throws[turn % (4 * n)]:
            if cell in team_at:
                score += (team_at[cell].index(cell) + 1) ** 2
                team_at[cell].reverse()
                break
    print(score)


main()

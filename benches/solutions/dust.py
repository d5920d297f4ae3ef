"""Goodbye, Fine Dust: spreads into a new grid each round, then shifts the two loops."""

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
VENT = -1


def loop(inner: int, outer: int, cols: int) -> list[tuple[int, int]]:
    """The cells that the wind passes, from the purifier's row out to the edge and back."""
    out = 1 if outer > inner else -1
    return (
        [(inner, c) for c in range(1, cols - 1)]
        + [(r, cols - 1) for r in range(inner, outer, out)]
        + [(outer, c) for c in range(cols - 1, 0, -1)]
        + [(r, 0) for r in range(outer, inner, -out)]
    )


def main() -> None:
    rows, cols, rounds = map(int, input().split())
    dust = [list(map(int, input().split())) for _ in range(rows)]
    upper = [row[0] for row in dust].index(VENT)
    loops = [loop(upper, 0, cols), loop(upper + 1, rows - 1, cols)]
    for _ in range(rounds):
        after = [row[:] for row in dust]
        for r in range(rows):
            for c in range(cols):
                share = dust[r][c] // 5
                if share <= 0:
                    continue
                for dr, dc in STEPS:
                    y, x = r + dr, c + dc
                    if 0 <= y < rows and 0 <= x < cols and dust[y][x] != VENT:
                        after[y][x] += share
                        after[r][c] -= share
        dust = after
        for cells in loops:
            carried = 0
            for r, c in cells:
                dust[r][c], carried = carried, dust[r][c]
    print(sum(amount for row in dust for amount in row if amount != VENT))


main()

"""New Game 2, with a list of tokens for each cell."""

from collections import defaultdict

Cell = tuple[int, int]

WAYS = [(0, 1), (0, -1), (-1, 0), (1, 0)]
RED, BLUE = 1, 2


def last_turn(board: dict[Cell, int], places: list[Cell], ways: list[int]) -> int:
    def ahead(token: int) -> Cell:
        (r, c), (dr, dc) = places[token], WAYS[ways[token]]
        return r + dr, c + dc

    stacks = defaultdict(list, {place: [token] for token, place in enumerate(places)})
    for turn in range(1, 1001):
        for token, place in enumerate(places):
            if board.get(ahead(token), BLUE) == BLUE:
                ways[token] ^= 1
            target = ahead(token)
            if board.get(target, BLUE) == BLUE:
                continue
            height = stacks[place].index(token)
            stacks[place], pile = stacks[place][:height], stacks[place][height:]
            stacks[target] += pile[::-1] if board[target] == RED else pile
            for rider in pile:
                places[rider] = target
            if len(stacks[target]) >= 4:
                return turn
    return -1


def main() -> None:
    size, count = map(int, input().split())
    board = {
        (r, c): int(colour)
        for r in range(1, size + 1)
        for c, colour in enumerate(input().split(), 1)
    }
    tokens = [list(map(int, input().split())) for _ in range(count)]
    print(last_turn(board, [(r, c) for r, c, _ in tokens], [way - 1 for _, _, way in tokens]))


if __name__ == "__main__":
    main()

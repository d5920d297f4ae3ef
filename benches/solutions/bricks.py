"""Bricks: tries every column for every shot. A column lists its bricks from the bottom."""

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]

Board = list[list[int]]


def shoot(board: Board, column: int) -> Board:
    board = [bricks[:] for bricks in board]
    stack = [(column, len(board[column]) - 1, board[column][-1])]
    board[column][-1] = 0
    while stack:
        c, level, power = stack.pop()
        for reach in range(1, power):
            for dc, dl in STEPS:
                x, y = c + dc * reach, level + dl * reach
                if 0 <= x < len(board) and 0 <= y < len(board[x]) and board[x][y]:
                    stack.append((x, y, board[x][y]))
                    board[x][y] = 0
    return [[power for power in bricks if power] for bricks in board]


def fewest_left(board: Board, shots: int) -> int:
    if shots == 0:
        return sum(map(len, board))
    outcomes = (shoot(board, column) for column, bricks in enumerate(board) if bricks)
    return min((fewest_left(after, shots - 1) for after in outcomes), default=0)


def main() -> None:
    for case in range(1, int(input()) + 1):
        shots, _, height = map(int, input().split())
        rows = [list(map(int, input().split())) for _ in range(height)]
        board = [[power for power in column if power] for column in zip(*reversed(rows))]
        print(f"#{case} {fewest_left(board, shots)}")


main()

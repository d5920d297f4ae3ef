"""Teen Shark, by backtracking over copies of the tank."""

Cell = tuple[int, int]
Tank = dict[Cell, tuple[int, int]]

WAYS = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]


def swim(tank: Tank, shark: Cell) -> None:
    for number in sorted(number for number, _ in tank.values()):
        r, c = next(cell for cell, fish in tank.items() if fish[0] == number)
        for turns in range(8):
            way = (tank[r, c][1] + turns) % 8
            target = (r + WAYS[way][0], c + WAYS[way][1])
            if target != shark and 0 <= target[0] < 4 and 0 <= target[1] < 4:
                del tank[r, c]
                if target in tank:
                    tank[r, c] = tank[target]
                tank[target] = (number, way)
                break


def eat(before: Tank, shark: Cell) -> int:
    tank = dict(before)
    number, way = tank.pop(shark)
    swim(tank, shark)
    ahead = [(shark[0] + WAYS[way][0] * far, shark[1] + WAYS[way][1] * far) for far in (1, 2, 3)]
    return number + max((eat(tank, cell) for cell in ahead if cell in tank), default=0)


def main() -> None:
    tank: Tank = {}
    for r in range(4):
        row = list(map(int, input().split()))
        for c in range(4):
            tank[r, c] = (row[2 * c], row[2 * c + 1] - 1)
    print(eat(tank, (0, 0)))


if __name__ == "__main__":
    main()

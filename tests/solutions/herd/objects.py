# Keeps its state in objects, with a border round the field and its own codes for the facings.
STEPS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
BACK = dict(zip("URDL", "DLUR"))


class Sheep:
    def __init__(self, r, c, way):
        self.r, self.c, self.way, self.fed = r, c, "URDL"[way], 0

    def __eq__(self, other):
        return self.r == other.r and self.c == other.c


class Farm:
    def __init__(self, n, m):
        rows = [[-1, *map(int, input().split()), -1] for _ in range(n)]
        self.field = [[-1] * (n + 2), *rows, [-1] * (n + 2)]
        self.flock = [Sheep(*map(int, input().split())) for _ in range(m)]

    def walk(self, sheep, t):
        dr, dc = STEPS[sheep.way]
        if self.field[sheep.r + dr][sheep.c + dc] < 0:
            sheep.way = BACK[sheep.way]
        else:
            sheep.r, sheep.c = sheep.r + dr, sheep.c + dc

    def eat(self, sheep, t):
        sheep.fed += self.field[sheep.r][sheep.c]
        self.field[sheep.r][sheep.c] = 0


def main():
    n, m, rounds = map(int, input().split())
    farm = Farm(n, m)
    for t in range(1, rounds + 1):
        for sheep in farm.flock:
            farm.walk(sheep, t)
        for sheep in farm.flock:
            farm.eat(sheep, t)
    print(*[sheep.fed for sheep in farm.flock])


main()

# Keeps every frog under its number. One has left if it is outside the pond.
n, m, rounds = map(int, input().split())
flies = [list(map(int, input().split())) for _ in range(n)]
frogs = [list(map(int, input().split())) for _ in range(m)]
hops = [0] * m
caught = 0


def is_in(frog):
    return 1 <= frog[0] <= n and 1 <= frog[1] <= n


for t in range(1, rounds + 1):
    for frog in filter(is_in, frogs):
        frog[0] += (-1, 0, 1, 0)[frog[2]]
        frog[1] += (0, 1, 0, -1)[frog[2]]
    for i in range(m):
        if is_in(frogs[i]):
            hops[i] += 1
            caught += flies[frogs[i][0] - 1][frogs[i][1] - 1]
print(caught)

# Keeps its state in globals: a dict by column and row, and a list for each part of a sheep.
n, m, rounds = map(int, input().split())
grass = {}
for y in range(n):
    for x, amount in enumerate(map(int, input().split())):
        grass[x, y] = amount
ys, xs, ways = map(list, zip(*[map(int, input().split()) for _ in range(m)]))
hunger = [100] * m
t = 0
while t < rounds:
    t += 1
    for i in range(m):
        y, x = ys[i] + (-1, 0, 1, 0)[ways[i]], xs[i] + (0, 1, 0, -1)[ways[i]]
        if not (1 <= y <= n and 1 <= x <= n):
            ways[i] ^= 2
            continue
        ys[i], xs[i] = y, x
    for i in range(m):
        hunger[i] -= grass[xs[i] - 1, ys[i] - 1]
        grass[xs[i] - 1, ys[i] - 1] = 0
print(*[100 - it for it in hunger])
exit()

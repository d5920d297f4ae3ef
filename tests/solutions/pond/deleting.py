# Drops a frog from its list once it has left, and keeps each catch to add them up at the end.
n, m, rounds = map(int, input().split())
flies = [list(map(int, input().split())) for _ in range(n)]
frogs = [[*map(int, input().split()), 0] for _ in range(m)]
catches = []


def hop(t):
    left = []
    for r, c, way, hops in frogs:
        r, c = r + (-1, 0, 1, 0)[way], c + (0, 1, 0, -1)[way]
        if 1 <= r <= n and 1 <= c <= n:
            left.append([r, c, way, hops])
    return left


def catch(t):
    for frog in frogs:
        frog[3] += 1
        catches.append(flies[frog[0] - 1][frog[1] - 1])


for t in range(1, rounds + 1):
    frogs = hop(t)
    catch(t)
print(sum(catches))

"""Wizard Shark and Fireballs: gathers the fireballs by landing cell each round."""

from collections import defaultdict

STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def main() -> None:
    n, count, rounds = map(int, input().split())
    balls = [tuple(map(int, input().split())) for _ in range(count)]
    for _ in range(rounds):
        piles = defaultdict(list)
        for r, c, mass, speed, way in balls:
            dr, dc = STEPS[way]
            piles[(r + dr * speed) % n, (c + dc * speed) % n].append((mass, speed, way))
        balls = []
        for (r, c), pile in piles.items():
            if len(pile) == 1:
                balls.append((r, c, *pile[0]))
                continue
            mass = sum(ball[0] for ball in pile) // 5
            speed = sum(ball[1] for ball in pile) // len(pile)
            alike = len({ball[2] % 2 for ball in pile}) == 1
            if mass > 0:
                balls += [(r, c, mass, speed, way) for way in range(0 if alike else 1, 8, 2)]
    print(sum(ball[2] for ball in balls))


main()

// Rudolph.
#include <cstdio>
#include <tuple>
#include <utility>

namespace {

constexpr int MAX_N = 50, MAX_SANTAS = 30;
// Up, right, down, left.
constexpr int DR[4] = {-1, 0, 1, 0};
constexpr int DC[4] = {0, 1, 0, -1};

struct Santa {
    int r, c, score, wakesAt;
    bool out;
};

int n, santaCount, rudolphR, rudolphC;
Santa santas[MAX_SANTAS + 1];       // numbered from 1
int santaAt[MAX_N + 1][MAX_N + 1];  // 0 where there is no Santa

bool inside(int r, int c) { return r >= 1 && r <= n && c >= 1 && c <= n; }
int sign(int x) { return (x > 0) - (x < 0); }
int distance(int r, int c) { return (r - rudolphR) * (r - rudolphR) + (c - rudolphC) * (c - rudolphC); }

// Santa `id` has met Rudolph and flies `strength` cells from him along (dr, dc).
void collide(int id, int strength, int dr, int dc, int turn) {
    santaAt[santas[id].r][santas[id].c] = 0;
    santas[id].score += strength;
    santas[id].wakesAt = turn + 2;
    for (int r = rudolphR + dr * strength, c = rudolphC + dc * strength; id; r += dr, c += dc) {
        if (!inside(r, c)) {
            santas[id].out = true;
            return;
        }
        santas[id].r = r;
        santas[id].c = c;
        std::swap(id, santaAt[r][c]);
    }
}

// The Santa whom Rudolph chases, or 0 if all are out.
int nearestSanta() {
    int best = 0;
    std::tuple<int, int, int> bestKey;
    for (int id = 1; id <= santaCount; id++) {
        const Santa& s = santas[id];
        if (s.out) continue;
        const auto key = std::make_tuple(distance(s.r, s.c), -s.r, -s.c);
        if (!best || key < bestKey) {
            best = id;
            bestKey = key;
        }
    }
    return best;
}

void moveSanta(int id, int strength, int turn) {
    Santa& s = santas[id];
    int best = -1, bestDistance = distance(s.r, s.c);
    for (int d = 0; d < 4; d++) {
        const int r = s.r + DR[d], c = s.c + DC[d];
        if (inside(r, c) && !santaAt[r][c] && distance(r, c) < bestDistance) {
            best = d;
            bestDistance = distance(r, c);
        }
    }
    if (best < 0) return;
    if (bestDistance == 0) {
        collide(id, strength, -DR[best], -DC[best], turn);
        return;
    }
    santaAt[s.r][s.c] = 0;
    s.r += DR[best];
    s.c += DC[best];
    santaAt[s.r][s.c] = id;
}

}  // namespace

int main() {
    int turns, rudolphStrength, santaStrength;
    if (std::scanf("%d %d %d %d %d", &n, &turns, &santaCount, &rudolphStrength, &santaStrength) != 5) return 1;
    if (std::scanf("%d %d", &rudolphR, &rudolphC) != 2) return 1;
    for (int i = 0; i < santaCount; i++) {
        int id, r, c;
        if (std::scanf("%d %d %d", &id, &r, &c) != 3) return 1;
        santas[id] = {r, c, 0, 0, false};
        santaAt[r][c] = id;
    }

    for (int turn = 1; turn <= turns; turn++) {
        const int target = nearestSanta();
        if (!target) break;
        const int dr = sign(santas[target].r - rudolphR), dc = sign(santas[target].c - rudolphC);
        rudolphR += dr;
        rudolphC += dc;
        if (santaAt[rudolphR][rudolphC]) collide(target, rudolphStrength, dr, dc, turn);

        for (int id = 1; id <= santaCount; id++)
            if (!santas[id].out && turn >= santas[id].wakesAt) moveSanta(id, santaStrength, turn);
        for (int id = 1; id <= santaCount; id++)
            if (!santas[id].out) santas[id].score++;
    }
    for (int id = 1; id <= santaCount; id++)
        std::printf("%d%c", santas[id].score, id < santaCount ? ' ' : '\n');
}

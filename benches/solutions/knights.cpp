// Knights.
#include <cstdio>
#include <vector>

namespace {

constexpr int MAX_L = 40, MAX_KNIGHTS = 30;
constexpr int TRAP = 1, WALL = 2;
constexpr int DR[4] = {-1, 0, 1, 0};
constexpr int DC[4] = {0, 1, 0, -1};

struct Knight {
    int r, c, h, w, health, damage;
    bool alive() const { return damage < health; }
};

int side;
int board[MAX_L + 1][MAX_L + 1];  // rows and columns count from 1
std::vector<Knight> knights;

int countUnder(const Knight& k, int kind) {
    int count = 0;
    for (int r = k.r; r < k.r + k.h; r++)
        for (int c = k.c; c < k.c + k.w; c++) count += board[r][c] == kind;
    return count;
}

bool fits(const Knight& k) {
    if (k.r < 1 || k.c < 1 || k.r + k.h - 1 > side || k.c + k.w - 1 > side) return false;
    return countUnder(k, WALL) == 0;
}

bool overlap(const Knight& a, const Knight& b) {
    return a.r < b.r + b.h && b.r < a.r + a.h && a.c < b.c + b.w && b.c < a.c + a.w;
}

Knight shifted(Knight k, int d) {
    k.r += DR[d];
    k.c += DC[d];
    return k;
}

void obey(int first, int d) {
    if (!knights[first].alive()) return;
    bool moving[MAX_KNIGHTS] = {};
    int movers[MAX_KNIGHTS], count = 0;
    moving[first] = true;
    movers[count++] = first;
    for (int head = 0; head < count; head++) {
        const Knight next = shifted(knights[movers[head]], d);
        if (!fits(next)) return;
        for (int i = 0; i < static_cast<int>(knights.size()); i++) {
            if (moving[i] || !knights[i].alive() || !overlap(next, knights[i])) continue;
            moving[i] = true;
            movers[count++] = i;
        }
    }
    for (int i = 0; i < count; i++) {
        Knight& k = knights[movers[i]];
        k = shifted(k, d);
        if (movers[i] != first) k.damage += countUnder(k, TRAP);
    }
}

}  // namespace

int main() {
    int n, orders;
    if (std::scanf("%d %d %d", &side, &n, &orders) != 3) return 1;
    for (int r = 1; r <= side; r++)
        for (int c = 1; c <= side; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
    knights.resize(n);
    for (Knight& k : knights)
        if (std::scanf("%d %d %d %d %d", &k.r, &k.c, &k.h, &k.w, &k.health) != 5) return 1;

    while (orders--) {
        int i, d;
        if (std::scanf("%d %d", &i, &d) != 2) return 1;
        obey(i - 1, d);
    }

    int total = 0;
    for (const Knight& k : knights)
        if (k.alive()) total += k.damage;
    std::printf("%d\n", total);
}

// Dessert Cafe: walk every rectangle that would beat the best so far, up to its first repeat.
#include <cstdio>

constexpr int MAX_SIDE = 20, MAX_KIND = 100;
constexpr int DR[4] = {1, 1, -1, -1};
constexpr int DC[4] = {1, -1, -1, 1};

static int dessert[MAX_SIDE][MAX_SIDE];

static bool varied(int r, int c, int a, int b) {
    bool eaten[MAX_KIND + 1] = {};
    for (int d = 0; d < 4; ++d) {
        for (int steps = d % 2 ? b : a; steps > 0; --steps) {
            r += DR[d];
            c += DC[d];
            if (eaten[dessert[r][c]]) return false;
            eaten[dessert[r][c]] = true;
        }
    }
    return true;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        int side;
        if (std::scanf("%d", &side) != 1) return 1;
        for (int r = 0; r < side; ++r)
            for (int c = 0; c < side; ++c)
                if (std::scanf("%d", &dessert[r][c]) != 1) return 1;
        int most = -1;
        for (int r = 0; r < side; ++r)
            for (int c = 0; c < side; ++c)
                for (int a = 1; c + a < side; ++a)
                    for (int b = 1; b <= c && r + a + b < side; ++b)
                        if (2 * (a + b) > most && varied(r, c, a, b)) most = 2 * (a + b);
        std::printf("#%d %d\n", t, most);
    }
}

// Snail Numbers: walk the spiral, whose legs get one shorter after every leg along a row.
#include <cstdio>

constexpr int MAX_SIDE = 10;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

static int snail[MAX_SIDE][MAX_SIDE];

static void coil(int side) {
    int r = 0, c = -1, number = 0;
    for (int d = 0, leg = side; leg > 0; d = (d + 1) % 4) {
        for (int step = 0; step < leg; ++step) {
            r += DR[d];
            c += DC[d];
            snail[r][c] = ++number;
        }
        if (DR[d] == 0) --leg;
    }
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        int side;
        if (std::scanf("%d", &side) != 1) return 1;
        coil(side);
        std::printf("#%d\n", t);
        for (int r = 0; r < side; ++r)
            for (int c = 0; c < side; ++c)
                std::printf("%d%c", snail[r][c], c + 1 < side ? ' ' : '\n');
    }
}

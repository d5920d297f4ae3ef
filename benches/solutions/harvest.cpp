// Harvest: add up the diamond's stretch of each row.
#include <cstdio>
#include <cstdlib>

constexpr int MAX_SIDE = 49;

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        int side, total = 0;
        if (std::scanf("%d", &side) != 1) return 1;
        for (int r = 0; r < side; ++r) {
            char line[MAX_SIDE + 1];
            if (std::scanf("%49s", line) != 1) return 1;
            const int margin = std::abs(r - side / 2);
            for (int c = margin; c < side - margin; ++c) total += line[c] - '0';
        }
        std::printf("#%d %d\n", t, total);
    }
}

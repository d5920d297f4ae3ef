// Tree Tycoon: direct simulation on a framed grid, with a list of the tonics.
#include <cstdio>

constexpr int SIDE = 17;
constexpr int DR[9] = {0, 0, -1, -1, -1, 0, 1, 1, 1}, DC[9] = {0, 1, 1, 0, -1, -1, -1, 0, 1};

struct Cell {
    int r, c;
};

static int height[SIDE][SIDE], fedIn[SIDE][SIDE];
static Cell tonics[SIDE * SIDE];

int main() {
    int n, years, count = 0;
    if (std::scanf("%d %d", &n, &years) != 2) return 1;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c)
            if (std::scanf("%d", &height[r][c]) != 1) return 1;
    for (int r = n - 1; r <= n; ++r)
        for (int c = 1; c <= 2; ++c) tonics[count++] = {r, c};

    for (int year = 1; year <= years; ++year) {
        int way, far;
        if (std::scanf("%d %d", &way, &far) != 2) return 1;
        for (int i = 0; i < count; ++i) {
            auto& [r, c] = tonics[i];
            r = (r - 1 + DR[way] * far + n) % n + 1;
            c = (c - 1 + DC[way] * far + n) % n + 1;
            ++height[r][c];
            fedIn[r][c] = year;
        }
        for (int i = 0; i < count; ++i) {
            const auto [r, c] = tonics[i];
            height[r][c] += (height[r - 1][c - 1] > 0) + (height[r - 1][c + 1] > 0) +
                            (height[r + 1][c - 1] > 0) + (height[r + 1][c + 1] > 0);
        }
        count = 0;
        for (int r = 1; r <= n; ++r) {
            for (int c = 1; c <= n; ++c) {
                if (height[r][c] < 2 || fedIn[r][c] == year) continue;
                height[r][c] -= 2;
                tonics[count++] = {r, c};
            }
        }
    }

    int total = 0;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) total += height[r][c];
    std::printf("%d\n", total);
}

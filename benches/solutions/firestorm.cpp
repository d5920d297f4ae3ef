// Firestorm: turn the blocks into a second framed grid, and melt them back into the first.
#include <algorithm>
#include <cstdio>

constexpr int SIDE = 66;

static int n, ice[SIDE][SIDE], turned[SIDE][SIDE];

static void whirl(int size) {
    for (int top = 1; top <= n; top += size)
        for (int left = 1; left <= n; left += size)
            for (int r = 0; r < size; ++r)
                for (int c = 0; c < size; ++c)
                    turned[top + r][left + c] = ice[top + size - 1 - c][left + r];
}

static void melt() {
    for (int r = 1; r <= n; ++r) {
        for (int c = 1; c <= n; ++c) {
            const int icy = (turned[r - 1][c] > 0) + (turned[r + 1][c] > 0) +
                            (turned[r][c - 1] > 0) + (turned[r][c + 1] > 0);
            ice[r][c] = turned[r][c] - (turned[r][c] > 0 && icy < 3);
        }
    }
}

// Removes the lump around a cell, and returns its size.
static int take(int r, int c) {
    if (!ice[r][c]) return 0;
    ice[r][c] = 0;
    return 1 + take(r - 1, c) + take(r + 1, c) + take(r, c - 1) + take(r, c + 1);
}

int main() {
    int power, storms;
    if (std::scanf("%d %d", &power, &storms) != 2) return 1;
    n = 1 << power;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c)
            if (std::scanf("%d", &ice[r][c]) != 1) return 1;
    while (storms--) {
        int level;
        if (std::scanf("%d", &level) != 1) return 1;
        whirl(1 << level);
        melt();
    }
    int total = 0, largest = 0;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) total += ice[r][c];
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) largest = std::max(largest, take(r, c));
    std::printf("%d\n%d\n", total, largest);
}

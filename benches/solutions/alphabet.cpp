// Alphabet: depth-first search, with the letters met so far as a bit mask.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 20;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

static int bit[MAX_SIDE + 2][MAX_SIDE + 2];      // 0 on the frame
static int lastMet[MAX_SIDE + 2][MAX_SIDE + 2];  // the mask that the cell was last searched with
static int longest;

static void walk(int r, int c, int met, int length) {
    if (lastMet[r][c] == met) return;
    lastMet[r][c] = met;
    longest = std::max(longest, length);
    for (int d = 0; d < 4; ++d) {
        const int nr = r + DR[d], nc = c + DC[d];
        if (bit[nr][nc] & ~met) walk(nr, nc, met | bit[nr][nc], length + 1);
    }
}

int main() {
    int rows, cols;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 1; r <= rows; ++r) {
        char line[MAX_SIDE + 1];
        if (std::scanf("%20s", line) != 1) return 1;
        for (int c = 1; c <= cols; ++c) bit[r][c] = 1 << (line[c - 1] - 'A');
    }
    walk(1, 1, bit[1][1], 1);
    std::printf("%d\n", longest);
}

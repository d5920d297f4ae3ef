// Greedy Panda: memoised depth-first search on a framed grid.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 500;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

static int bamboo[MAX_SIDE + 2][MAX_SIDE + 2];  // 0 on the frame
static int known[MAX_SIDE + 2][MAX_SIDE + 2];

static int longestFrom(int r, int c) {
    if (known[r][c]) return known[r][c];
    int onward = 0;
    for (int d = 0; d < 4; ++d) {
        const int nr = r + DR[d], nc = c + DC[d];
        if (bamboo[nr][nc] > bamboo[r][c]) onward = std::max(onward, longestFrom(nr, nc));
    }
    return known[r][c] = onward + 1;
}

int main() {
    int side;
    if (std::scanf("%d", &side) != 1) return 1;
    for (int r = 1; r <= side; ++r)
        for (int c = 1; c <= side; ++c)
            if (std::scanf("%d", &bamboo[r][c]) != 1) return 1;
    int longest = 0;
    for (int r = 1; r <= side; ++r)
        for (int c = 1; c <= side; ++c) longest = std::max(longest, longestFrom(r, c));
    std::printf("%d\n", longest);
}

// Treasure Island: a breadth-first search from every cell of land, on a framed grid.
#include <algorithm>
#include <cstdio>
#include <cstring>

constexpr int MAX_SIDE = 50;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

struct Visit {
    int r, c, hours;
};

static char map[MAX_SIDE + 2][MAX_SIDE + 2];
static char unseen[MAX_SIDE + 2][MAX_SIDE + 2];  // the map, less the land that has been reached
static Visit queue[MAX_SIDE * MAX_SIDE];

static int farthest(int startRow, int startCol) {
    std::memcpy(unseen, map, sizeof map);
    int tail = 0;
    queue[tail++] = {startRow, startCol, 0};
    unseen[startRow][startCol] = 'W';
    for (int head = 0; head < tail; ++head) {
        const auto [r, c, hours] = queue[head];
        for (int d = 0; d < 4; ++d) {
            const int nr = r + DR[d], nc = c + DC[d];
            if (unseen[nr][nc] != 'L') continue;
            unseen[nr][nc] = 'W';
            queue[tail++] = {nr, nc, hours + 1};
        }
    }
    return queue[tail - 1].hours;
}

int main() {
    int rows, cols;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 1; r <= rows; ++r)
        if (std::scanf("%50s", &map[r][1]) != 1) return 1;
    int longest = 0;
    for (int r = 1; r <= rows; ++r)
        for (int c = 1; c <= cols; ++c)
            if (map[r][c] == 'L') longest = std::max(longest, farthest(r, c));
    std::printf("%d\n", longest);
}

// Easy Shortest Distances: breadth-first search on a framed grid.
#include <cstdio>

constexpr int MAX_SIDE = 1000, OPEN = 1, TARGET = 2, UNREACHED = -1;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

struct Cell {
    int r, c;
};

static int steps[MAX_SIDE + 2][MAX_SIDE + 2];  // 0 on the frame and on blocked ground
static Cell queue[MAX_SIDE * MAX_SIDE];

int main() {
    int rows, cols, tail = 0;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 1; r <= rows; ++r) {
        for (int c = 1; c <= cols; ++c) {
            int ground;
            if (std::scanf("%d", &ground) != 1) return 1;
            if (ground == OPEN) steps[r][c] = UNREACHED;
            if (ground == TARGET) queue[tail++] = {r, c};
        }
    }
    for (int head = 0; head < tail; ++head) {
        const auto [r, c] = queue[head];
        for (int d = 0; d < 4; ++d) {
            const int nr = r + DR[d], nc = c + DC[d];
            if (steps[nr][nc] != UNREACHED) continue;
            steps[nr][nc] = steps[r][c] + 1;
            queue[tail++] = {nr, nc};
        }
    }
    for (int r = 1; r <= rows; ++r)
        for (int c = 1; c <= cols; ++c) std::printf("%d%c", steps[r][c], c < cols ? ' ' : '\n');
}

// The Monkey Who Would Be a Horse: breadth-first search over the cell and the leaps left.
#include <cstdio>

constexpr int MAX_SIDE = 200, MAX_LEAPS = 30;
// Four steps, then eight leaps.
constexpr int DR[12] = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -2, -1};
constexpr int DC[12] = {1, 0, -1, 0, 2, 1, -1, -2, -2, -1, 1, 2};

struct State {
    int r, c, leaps, moves;
};

static int blocked[MAX_SIDE][MAX_SIDE];
// The most leaps left on any arrival so far, or -1. A later arrival is of use only with more.
static int mostLeaps[MAX_SIDE][MAX_SIDE];
static State queue[MAX_SIDE * MAX_SIDE * (MAX_LEAPS + 1)];

static int fewestMoves(int rows, int cols, int allowed) {
    int tail = 0;
    queue[tail++] = {0, 0, allowed, 0};
    mostLeaps[0][0] = allowed;
    for (int head = 0; head < tail; ++head) {
        const auto [r, c, leaps, moves] = queue[head];
        if (r == rows - 1 && c == cols - 1) return moves;
        for (int d = 0; d < (leaps ? 12 : 4); ++d) {
            const int nr = r + DR[d], nc = c + DC[d], left = leaps - (d >= 4);
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols) continue;
            if (blocked[nr][nc] || mostLeaps[nr][nc] >= left) continue;
            mostLeaps[nr][nc] = left;
            queue[tail++] = {nr, nc, left, moves + 1};
        }
    }
    return -1;
}

int main() {
    int allowed, cols, rows;
    if (std::scanf("%d %d %d", &allowed, &cols, &rows) != 3) return 1;
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < cols; ++c) {
            if (std::scanf("%d", &blocked[r][c]) != 1) return 1;
            mostLeaps[r][c] = -1;
        }
    }
    std::printf("%d\n", fewestMoves(rows, cols, allowed));
}

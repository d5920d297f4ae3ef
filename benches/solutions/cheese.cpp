// Cheese: flood the air afresh each hour, and melt the cheese that it touches.
#include <cstdio>

constexpr int MAX_SIDE = 100;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

struct Cell {
    int r, c;
};

static int cheese[MAX_SIDE][MAX_SIDE];
static int seenAt[MAX_SIDE][MAX_SIDE];  // the latest hour in which air reached the cell
static Cell queue[MAX_SIDE * MAX_SIDE];
static int rows, cols;

// Returns how many cells melt.
static int melt(int hour) {
    int melted = 0, tail = 0;
    queue[tail++] = {0, 0};
    seenAt[0][0] = hour;
    for (int head = 0; head < tail; ++head) {
        const auto [r, c] = queue[head];
        for (int d = 0; d < 4; ++d) {
            const int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || seenAt[nr][nc] == hour) continue;
            seenAt[nr][nc] = hour;
            if (cheese[nr][nc]) {
                cheese[nr][nc] = 0;
                ++melted;
            } else {
                queue[tail++] = {nr, nc};
            }
        }
    }
    return melted;
}

int main() {
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    int left = 0;
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < cols; ++c) {
            if (std::scanf("%d", &cheese[r][c]) != 1) return 1;
            left += cheese[r][c];
        }
    }
    int hours = 0, lastLeft = 0;
    while (left > 0) {
        lastLeft = left;
        left -= melt(++hours);
    }
    std::printf("%d\n%d\n", hours, lastLeft);
}

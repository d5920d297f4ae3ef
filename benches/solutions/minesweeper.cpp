// Minesweeper Clicks: flood each opening, then count the safe cells that are still covered.
#include <cstdio>
#include <cstring>

constexpr int MAX_SIDE = 300;
constexpr int DR[8] = {-1, -1, -1, 0, 0, 1, 1, 1};
constexpr int DC[8] = {-1, 0, 1, -1, 1, -1, 0, 1};

struct Cell {
    int r, c;
};

static char board[MAX_SIDE + 2][MAX_SIDE + 2];  // 0 on the frame and on uncovered cells
static bool nearMine[MAX_SIDE + 2][MAX_SIDE + 2];
static Cell queue[MAX_SIDE * MAX_SIDE];

static void uncover(Cell zero) {
    int tail = 0;
    queue[tail++] = zero;
    board[zero.r][zero.c] = 0;
    for (int head = 0; head < tail; ++head) {
        const auto [r, c] = queue[head];
        for (int d = 0; d < 8; ++d) {
            const int nr = r + DR[d], nc = c + DC[d];
            if (board[nr][nc] != '.') continue;
            board[nr][nc] = 0;
            if (!nearMine[nr][nc]) queue[tail++] = {nr, nc};
        }
    }
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        int side;
        if (std::scanf("%d", &side) != 1) return 1;
        std::memset(board, 0, sizeof board);
        std::memset(nearMine, 0, sizeof nearMine);
        for (int r = 1; r <= side; ++r) {
            if (std::scanf("%300s", &board[r][1]) != 1) return 1;
            for (int c = 1; c <= side; ++c)
                if (board[r][c] == '*')
                    for (int d = 0; d < 8; ++d) nearMine[r + DR[d]][c + DC[d]] = true;
        }
        int clicks = 0;
        for (int r = 1; r <= side; ++r) {
            for (int c = 1; c <= side; ++c) {
                if (nearMine[r][c] || board[r][c] != '.') continue;
                uncover({r, c});
                ++clicks;
            }
        }
        for (int r = 1; r <= side; ++r)
            for (int c = 1; c <= side; ++c) clicks += board[r][c] == '.';
        std::printf("#%d %d\n", t, clicks);
    }
}

// Block Groups.
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

namespace {

constexpr int MAX_N = 20;
constexpr int EMPTY = -2, BLACK = -1, RAINBOW = 0;
constexpr int DR[4] = {-1, 0, 1, 0};
constexpr int DC[4] = {0, 1, 0, -1};

struct Cell {
    int r, c;
};

int n;
int board[MAX_N][MAX_N];

// The cells of the group to remove next, or nothing if the board has no group.
std::vector<Cell> bestGroup() {
    int seenBy[MAX_N][MAX_N] = {};  // number of the latest flood that reached the cell
    int flood = 0;
    std::vector<Cell> best, group;
    std::pair<int, int> bestKey{0, 0};
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            const int colour = board[r][c];
            if (colour <= RAINBOW || seenBy[r][c]) continue;
            seenBy[r][c] = ++flood;
            group.assign(1, {r, c});
            int rainbows = 0;
            for (std::size_t head = 0; head < group.size(); head++) {
                const Cell at = group[head];
                for (int d = 0; d < 4; d++) {
                    const int nr = at.r + DR[d], nc = at.c + DC[d];
                    if (nr < 0 || nr >= n || nc < 0 || nc >= n) continue;
                    if (seenBy[nr][nc] == flood) continue;
                    if (board[nr][nc] != colour && board[nr][nc] != RAINBOW) continue;
                    seenBy[nr][nc] = flood;
                    rainbows += board[nr][nc] == RAINBOW;
                    group.push_back({nr, nc});
                }
            }
            // Floods start at anchors, in reading order, so the later one wins a tie.
            const std::pair<int, int> key{static_cast<int>(group.size()), rainbows};
            if (group.size() >= 2 && key >= bestKey) {
                bestKey = key;
                best.swap(group);
            }
        }
    }
    return best;
}

void fall() {
    for (int c = 0; c < n; c++) {
        int landing = n - 1;
        for (int r = n - 1; r >= 0; r--) {
            if (board[r][c] == BLACK) landing = r - 1;
            else if (board[r][c] != EMPTY) std::swap(board[r][c], board[landing--][c]);
        }
    }
}

void turnCounterclockwise() {
    int old[MAX_N][MAX_N];
    std::memcpy(old, board, sizeof board);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) board[n - 1 - c][r] = old[r][c];
}

}  // namespace

int main() {
    int colours;
    if (std::scanf("%d %d", &n, &colours) != 2) return 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (std::scanf("%d", &board[r][c]) != 1) return 1;

    int score = 0;
    while (true) {
        const std::vector<Cell> group = bestGroup();
        if (group.empty()) break;
        for (const Cell& cell : group) board[cell.r][cell.c] = EMPTY;
        score += static_cast<int>(group.size() * group.size());
        fall();
        turnCounterclockwise();
        fall();
    }
    std::printf("%d\n", score);
}

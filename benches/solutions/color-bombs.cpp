// Colour Bombs: a breadth-first search for each bundle in each round, on a board framed by stones.
#include <algorithm>
#include <cstdio>
#include <cstring>

constexpr int SIDE = 22, EMPTY = -2, STONE = -1, RED = 0;
constexpr int STEP[4] = {-SIDE, -1, 1, SIDE};

static int n, board[SIDE * SIDE];
static int seenBy[SIDE * SIDE];  // the base of the last bundle that took the cell in this round
static int bundle[SIDE * SIDE], best[SIDE * SIDE];

// Fills `best` with the bundle that explodes, and returns its size, which is 1 if there is none.
static int findBest() {
    std::memset(seenBy, 0, sizeof seenBy);
    int bestSize = 1, bestReds = 0;
    for (int r = n; r >= 1; --r) {
        for (int base = r * SIDE + 1; base <= r * SIDE + n; ++base) {
            const int colour = board[base];
            if (colour <= RED || seenBy[base]) continue;
            int size = 0, reds = 0;
            bundle[size++] = seenBy[base] = base;
            for (int i = 0; i < size; ++i) {
                for (const int step : STEP) {
                    const int to = bundle[i] + step;
                    if ((board[to] != colour && board[to] != RED) || seenBy[to] == base) continue;
                    seenBy[to] = base;
                    reds += board[to] == RED;
                    bundle[size++] = to;
                }
            }
            if (size < bestSize || (size == bestSize && reds >= bestReds)) continue;
            bestSize = size;
            bestReds = reds;
            std::copy_n(bundle, size, best);
        }
    }
    return bestSize;
}

static void fall() {
    for (int c = 1; c <= n; ++c) {
        for (int cell = n * SIDE + c, rest = cell; cell > SIDE; cell -= SIDE) {
            if (board[cell] == EMPTY) continue;
            if (board[cell] == STONE) rest = cell;
            std::swap(board[cell], board[rest]);
            rest -= SIDE;
        }
    }
}

static void turn() {
    int old[SIDE * SIDE];
    std::memcpy(old, board, sizeof board);
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) board[r * SIDE + c] = old[c * SIDE + n + 1 - r];
}

int main() {
    if (std::scanf("%d %*d", &n) != 1) return 1;
    std::fill_n(board, SIDE * SIDE, STONE);
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c)
            if (std::scanf("%d", &board[r * SIDE + c]) != 1) return 1;
    int score = 0;
    for (int size; (size = findBest()) >= 2;) {
        score += size * size;
        for (int i = 0; i < size; ++i) board[best[i]] = EMPTY;
        fall();
        turn();
        fall();
    }
    std::printf("%d\n", score);
}

// Lake Waves: direct simulation on a framed grid, with the landings listed by turn.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int SIDE = 32, MAX_TURNS = 50, MAX_CATAPULTS = 50;
constexpr int DR[4] = {0, 0, -1, 1}, DC[4] = {1, -1, 0, 0};

struct Stone {
    int r, c, weight;
};

static int rows, cols, mud[SIDE][SIDE], wave[SIDE][SIDE];
static Stone stones[MAX_TURNS + 1][MAX_CATAPULTS];
static int stoneCount[MAX_TURNS + 1];

static void splash(Stone stone) {
    for (int r = 1; r <= rows; ++r) {
        const int peak = 3 * stone.weight - 5 * std::abs(r - stone.r);
        if (peak <= 0) continue;
        for (int c = 1; c <= cols; ++c) wave[r][c] += std::max(0, peak - 5 * std::abs(c - stone.c));
    }
}

static void drift() {
    int next[SIDE][SIDE] = {};
    for (int r = 1; r <= rows; ++r) {
        for (int c = 2; c <= cols; ++c) {
            const bool enclosed = mud[r - 1][c] && mud[r + 1][c] && mud[r][c - 1] && mud[r][c + 1];
            next[r][c - 1] = std::max(0, mud[r][c] - (enclosed ? 1 : 2));
        }
    }
    std::memcpy(mud, next, sizeof mud);
}

// Turns the swell around a cell into mud, and clears its waves.
static void stir(int row, int col) {
    static struct {
        int r, c;
    } swell[SIDE * SIDE];
    int size = 0, sum = 0;
    const auto take = [&](int r, int c) {
        if (!wave[r][c]) return;
        sum += wave[r][c];
        wave[r][c] = 0;
        swell[size++] = {r, c};
    };
    take(row, col);
    for (int i = 0; i < size; ++i)
        for (int d = 0; d < 4; ++d) take(swell[i].r + DR[d], swell[i].c + DC[d]);
    const int mean = sum / size;
    for (int i = 0; i < size; ++i) mud[swell[i].r][swell[i].c] += mean;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int number = 1; number <= cases; ++number) {
        int catapults, last = 0;
        if (std::scanf("%d %d %d", &rows, &cols, &catapults) != 3) return 1;
        std::memset(mud, 0, sizeof mud);
        std::memset(stoneCount, 0, sizeof stoneCount);
        while (catapults--) {
            int col, start, interval, weight, range, count;
            if (std::scanf("%d %d %d", &col, &start, &interval) != 3) return 1;
            if (std::scanf("%d %d %d", &weight, &range, &count) != 3) return 1;
            for (int turn = start + range - 1; count--; turn += interval) {
                last = std::max(last, std::min(turn, MAX_TURNS));
                if (turn > MAX_TURNS) break;
                stones[turn][stoneCount[turn]++] = {rows - range + 1, col + 1, weight};
            }
        }
        std::printf("#%d", number);
        for (int turn = 1; turn <= last; ++turn) {
            std::for_each(stones[turn], stones[turn] + stoneCount[turn], splash);
            int score = 0;
            for (int r = 1; r <= rows; ++r)
                for (int c = 1; c <= cols; ++c) score += std::max(0, wave[r][c] - mud[r][c]);
            std::printf(" %d", score);
            drift();
            for (int r = 1; r <= rows; ++r)
                for (int c = 1; c <= cols; ++c)
                    if (wave[r][c]) stir(r, c);
        }
        std::printf("\n");
    }
}

// Joining Digits: try every walk, and mark the numbers in a bit set.
#include <bitset>
#include <cstdio>

constexpr int SIDE = 4, MOVES = 6, NUMBERS = 10'000'000;
constexpr int DR[4] = {0, 1, 0, -1};
constexpr int DC[4] = {1, 0, -1, 0};

static int digit[SIDE][SIDE];
static std::bitset<NUMBERS> spelt;

// Returns how many new numbers the walks from here spell.
static int walk(int r, int c, int moves, int number) {
    number = number * 10 + digit[r][c];
    if (moves == 0) {
        if (spelt[number]) return 0;
        spelt[number] = true;
        return 1;
    }
    int found = 0;
    for (int d = 0; d < 4; ++d) {
        const int nr = r + DR[d], nc = c + DC[d];
        if (nr >= 0 && nr < SIDE && nc >= 0 && nc < SIDE) found += walk(nr, nc, moves - 1, number);
    }
    return found;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        for (auto& row : digit)
            for (int& value : row)
                if (std::scanf("%d", &value) != 1) return 1;
        spelt.reset();
        int found = 0;
        for (int r = 0; r < SIDE; ++r)
            for (int c = 0; c < SIDE; ++c) found += walk(r, c, MOVES, 0);
        std::printf("#%d %d\n", t, found);
    }
}

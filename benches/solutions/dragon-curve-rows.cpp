// Dragon Curve by Rows: every curve follows a prefix of one list of turns.
#include <cstdio>

constexpr int SIDE = 101, MAX_STEPS = 1 << 10;
constexpr int DR[4] = {0, -1, 0, 1}, DC[4] = {1, 0, -1, 0};

static bool drawn[SIDE][SIDE];
static int turns[MAX_STEPS];  // quarter turns to the left of the first direction

int main() {
    for (int half = 1; half < MAX_STEPS; half *= 2)
        for (int i = 0; i < half; ++i) turns[half + i] = turns[half - 1 - i] + 1;

    int curves;
    if (std::scanf("%d", &curves) != 1) return 1;
    while (curves--) {
        int r, c, heading, generation;
        if (std::scanf("%d %d %d %d", &r, &c, &heading, &generation) != 4) return 1;
        drawn[r][c] = true;
        for (int i = 0; i < 1 << generation; ++i) {
            const int way = (heading + turns[i]) % 4;
            r += DR[way];
            c += DC[way];
            drawn[r][c] = true;
        }
    }

    int squares = 0;
    for (int r = 0; r + 1 < SIDE; ++r)
        for (int c = 0; c + 1 < SIDE; ++c)
            squares += drawn[r][c] && drawn[r][c + 1] && drawn[r + 1][c] && drawn[r + 1][c + 1];
    std::printf("%d\n", squares);
}

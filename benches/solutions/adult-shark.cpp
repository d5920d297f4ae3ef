// Adult Shark: direct simulation, where a scent records the time at which it is gone.
#include <algorithm>
#include <climits>
#include <cstdio>

constexpr int SIDE = 22, MAX_SECONDS = 1000;  // with a frame whose scent never fades
constexpr int STEP[5] = {0, -SIDE, SIDE, -1, 1};

struct Shark {
    int at, facing, ranking[5][4];
};

static Shark sharks[SIDE * SIDE];
static int owner[SIDE * SIDE], goneAt[SIDE * SIDE], living[SIDE * SIDE];

static int choose(int id, int clock) {
    const Shark& shark = sharks[id];
    int own = 0;
    for (const int way : shark.ranking[shark.facing]) {
        const int to = shark.at + STEP[way];
        if (goneAt[to] <= clock) return way;
        if (!own && owner[to] == id) own = way;
    }
    return own;
}

int main() {
    int n, count, lasts;
    if (std::scanf("%d %d %d", &n, &count, &lasts) != 3) return 1;
    std::fill_n(goneAt, SIDE * SIDE, INT_MAX);
    for (int r = 1; r <= n; ++r) {
        for (int c = 1; c <= n; ++c) {
            const int cell = r * SIDE + c;
            if (std::scanf("%d", &owner[cell]) != 1) return 1;
            sharks[owner[cell]].at = cell;
            goneAt[cell] = owner[cell] ? lasts : 0;
        }
    }
    for (int id = 1; id <= count; ++id) {
        if (std::scanf("%d", &sharks[id].facing) != 1) return 1;
        living[id - 1] = id;
    }
    for (int id = 1; id <= count; ++id)
        for (int facing = 1; facing <= 4; ++facing)
            for (int& way : sharks[id].ranking[facing])
                if (std::scanf("%d", &way) != 1) return 1;

    int clock = 0;
    while (count > 1 && clock < MAX_SECONDS) {
        for (int i = 0; i < count; ++i) sharks[living[i]].facing = choose(living[i], clock);
        ++clock;
        int kept = 0;
        for (int i = 0; i < count; ++i) {
            Shark& shark = sharks[living[i]];
            shark.at += STEP[shark.facing];
            if (goneAt[shark.at] == clock + lasts) continue;  // a lower number has just come here
            goneAt[shark.at] = clock + lasts;
            owner[shark.at] = living[kept++] = living[i];
        }
        count = kept;
    }
    std::printf("%d\n", count == 1 ? clock : -1);
}

// Wizard Shark and the Tornado: direct simulation, with a frame that collects the lost sand.
#include <cstdio>

constexpr int FRAME = 2, SIDE = 499 + 2 * FRAME;
constexpr int STEP[4] = {-1, SIDE, 1, -SIDE};  // west, south, east, north

static int sand[SIDE * SIDE];

// The input is a quarter of a million numbers, which would take scanf longer than the rest.
static int readInt() {
    int ch = getchar_unlocked(), value = 0;
    while (ch != EOF && ch < '0') ch = getchar_unlocked();
    for (; ch >= '0'; ch = getchar_unlocked()) value = value * 10 + (ch - '0');
    return value;
}

static void scatter(int cell, int ahead, int side) {
    const int heap = sand[cell];
    int rest = heap;
    const auto blow = [&](int offset, int percent) {
        const int amount = heap * percent / 100;
        sand[cell + offset] += amount;
        rest -= amount;
    };
    const int sides[2] = {side, -side};
    for (const int out : sides) {
        blow(out - ahead, 1);
        blow(2 * out, 2);
        blow(out, 7);
        blow(out + ahead, 10);
    }
    blow(2 * ahead, 5);
    sand[cell + ahead] += rest;
    sand[cell] = 0;
}

int main() {
    const int n = readInt();
    int lost = 0;  // all the sand, less what is on the field at the end
    for (int r = FRAME; r < FRAME + n; ++r)
        for (int c = FRAME; c < FRAME + n; ++c) lost += sand[r * SIDE + c] = readInt();

    int cell = (FRAME + n / 2) * (SIDE + 1);
    for (int leg = 0; leg < 2 * n - 1; ++leg) {
        const int ahead = STEP[leg % 4], side = STEP[(leg + 1) % 4];
        const int length = leg == 2 * n - 2 ? n - 1 : leg / 2 + 1;
        for (int i = 0; i < length; ++i) scatter(cell += ahead, ahead, side);
    }

    for (int r = FRAME; r < FRAME + n; ++r)
        for (int c = FRAME; c < FRAME + n; ++c) lost -= sand[r * SIDE + c];
    std::printf("%d\n", lost);
}

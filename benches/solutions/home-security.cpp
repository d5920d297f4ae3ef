// Home Security: for each centre, count the houses at each distance and grow the area.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int MAX_SIDE = 20;

static int houseRow[MAX_SIDE * MAX_SIDE], houseCol[MAX_SIDE * MAX_SIDE];
static int side, fee, houses;

static int mostServed(int r, int c) {
    int atDistance[2 * MAX_SIDE] = {};
    for (int i = 0; i < houses; ++i)
        ++atDistance[std::abs(houseRow[i] - r) + std::abs(houseCol[i] - c)];
    int most = 0, served = 0;
    for (int size = 1; size <= side + 1; ++size) {
        served += atDistance[size - 1];
        if (served * fee >= size * size + (size - 1) * (size - 1)) most = served;
    }
    return most;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        if (std::scanf("%d %d", &side, &fee) != 2) return 1;
        houses = 0;
        for (int r = 0; r < side; ++r) {
            for (int c = 0; c < side; ++c) {
                int lot;
                if (std::scanf("%d", &lot) != 1) return 1;
                if (!lot) continue;
                houseRow[houses] = r;
                houseCol[houses++] = c;
            }
        }
        int most = 0;
        for (int r = 0; r < side; ++r)
            for (int c = 0; c < side; ++c) most = std::max(most, mostServed(r, c));
        std::printf("#%d %d\n", t, most);
    }
}

// Housing Complexes: flood fill on a framed grid.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 25;

static char town[MAX_SIDE + 2][MAX_SIDE + 2];
static int sizes[MAX_SIDE * MAX_SIDE];

// Takes a complex off the map, and counts its houses.
static int flood(int r, int c) {
    if (town[r][c] != '1') return 0;
    town[r][c] = '0';
    return 1 + flood(r - 1, c) + flood(r + 1, c) + flood(r, c - 1) + flood(r, c + 1);
}

int main() {
    int side;
    if (std::scanf("%d", &side) != 1) return 1;
    for (int r = 1; r <= side; ++r)
        if (std::scanf("%25s", &town[r][1]) != 1) return 1;
    int complexes = 0;
    for (int r = 1; r <= side; ++r)
        for (int c = 1; c <= side; ++c)
            if (town[r][c] == '1') sizes[complexes++] = flood(r, c);
    std::sort(sizes, sizes + complexes);
    std::printf("%d\n", complexes);
    for (int i = 0; i < complexes; ++i) std::printf("%d\n", sizes[i]);
}

// Building Bridges 2: flood fill the islands, scan the lines for bridges, then Prim's algorithm.
#include <algorithm>
#include <cstdio>

constexpr int SIDE = 12, MAX_ISLANDS = 6, UNNAMED = -1, NONE = 1000;

static int island[SIDE][SIDE];  // 0 on the sea and the frame
static int bridge[MAX_ISLANDS + 1][MAX_ISLANDS + 1];

static void flood(int r, int c, int id) {
    if (island[r][c] != UNNAMED) return;
    island[r][c] = id;
    flood(r - 1, c, id);
    flood(r + 1, c, id);
    flood(r, c - 1, id);
    flood(r, c + 1, id);
}

static void scan(int r, int c, int dr, int dc) {
    for (int from = 0, gap = 0; r < SIDE && c < SIDE; r += dr, c += dc, ++gap) {
        const int to = island[r][c];
        if (!to) continue;
        if (from && gap >= 2) bridge[from][to] = bridge[to][from] = std::min(bridge[from][to], gap);
        from = to;
        gap = -1;
    }
}

int main() {
    int rows, cols, count = 0;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 1; r <= rows; ++r) {
        for (int c = 1; c <= cols; ++c) {
            int land;
            if (std::scanf("%d", &land) != 1) return 1;
            island[r][c] = land ? UNNAMED : 0;
        }
    }
    for (int r = 1; r <= rows; ++r)
        for (int c = 1; c <= cols; ++c)
            if (island[r][c] == UNNAMED) flood(r, c, ++count);
    for (auto& row : bridge) std::fill_n(row, MAX_ISLANDS + 1, NONE);
    for (int r = 1; r <= rows; ++r) scan(r, 1, 0, 1);
    for (int c = 1; c <= cols; ++c) scan(1, c, 1, 0);

    bool joined[MAX_ISLANDS + 1] = {false, true};
    int total = 0;
    for (int built = 1; built < count; ++built) {
        int shortest = NONE, next = 0;
        for (int a = 1; a <= count; ++a)
            for (int b = 1; b <= count; ++b)
                if (joined[a] && !joined[b] && bridge[a][b] < shortest)
                    shortest = bridge[a][next = b];
        joined[next] = true;
        total += shortest;
    }
    std::printf("%d\n", total < NONE ? total : -1);
}

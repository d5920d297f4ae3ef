// Microbe Research: flood fill the colonies, then try each at every offset in turn.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 15, MAX_COLONIES = 51;

struct Cell {
    int x, y;
};

struct Colony {
    int patches, area;
    Cell low, high;  // the corners of its bounding box
    Cell cells[MAX_SIDE * MAX_SIDE];
};

static int n, dish[MAX_SIDE][MAX_SIDE];
static Colony colonies[MAX_COLONIES];

// Takes a patch out of the dish.
static void lift(int x, int y, int id) {
    if (x < 0 || x >= n || y < 0 || y >= n || dish[x][y] != id) return;
    dish[x][y] = 0;
    Colony& colony = colonies[id];
    colony.cells[colony.area++] = {x, y};
    colony.low = {std::min(colony.low.x, x), std::min(colony.low.y, y)};
    colony.high = {std::max(colony.high.x, x), std::max(colony.high.y, y)};
    lift(x - 1, y, id);
    lift(x + 1, y, id);
    lift(x, y - 1, id);
    lift(x, y + 1, id);
}

static void place(int id) {
    const Colony& colony = colonies[id];
    const Cell *begin = colony.cells, *end = begin + colony.area;
    for (int dx = -colony.low.x; dx + colony.high.x < n; ++dx) {
        for (int dy = -colony.low.y; dy + colony.high.y < n; ++dy) {
            if (std::any_of(begin, end, [&](Cell c) { return dish[c.x + dx][c.y + dy]; })) continue;
            std::for_each(begin, end, [&](Cell c) { dish[c.x + dx][c.y + dy] = id; });
            return;
        }
    }
}

static void repack(int newest) {
    for (int id = 1; id <= newest; ++id) {
        colonies[id].patches = colonies[id].area = 0;
        colonies[id].low = {n, n};
        colonies[id].high = {0, 0};
    }
    for (int x = 0; x < n; ++x) {
        for (int y = 0; y < n; ++y) {
            if (!dish[x][y]) continue;
            ++colonies[dish[x][y]].patches;
            lift(x, y, dish[x][y]);
        }
    }
    int order[MAX_COLONIES], count = 0;
    for (int id = 1; id <= newest; ++id)
        if (colonies[id].patches == 1) order[count++] = id;
    std::sort(order, order + count, [](int a, int b) {
        return colonies[a].area != colonies[b].area ? colonies[a].area > colonies[b].area : a < b;
    });
    std::for_each(order, order + count, place);
}

static int score() {
    bool counted[MAX_COLONIES][MAX_COLONIES] = {};
    int total = 0;
    const auto touch = [&](int a, int b) {
        if (!a || !b || a == b || counted[a][b]) return;
        counted[a][b] = counted[b][a] = true;
        total += colonies[a].area * colonies[b].area;
    };
    for (int x = 0; x < n; ++x) {
        for (int y = 0; y < n; ++y) {
            if (x + 1 < n) touch(dish[x][y], dish[x + 1][y]);
            if (y + 1 < n) touch(dish[x][y], dish[x][y + 1]);
        }
    }
    return total;
}

int main() {
    int experiments;
    if (std::scanf("%d %d", &n, &experiments) != 2) return 1;
    for (int id = 1; id <= experiments; ++id) {
        int x1, y1, x2, y2;
        if (std::scanf("%d %d %d %d", &x1, &y1, &x2, &y2) != 4) return 1;
        for (int x = x1; x < x2; ++x) std::fill(dish[x] + y1, dish[x] + y2, id);
        repack(id);
        std::printf("%d\n", score());
    }
}

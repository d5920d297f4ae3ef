// Escape from the Unknown Space.
// One breadth-first search over the cube, then one over the floor against a table of the turn
// on which each floor cell closes.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <vector>

namespace {

int read_int() {
    int ch = getchar_unlocked();
    while (ch != EOF && ch < '0') ch = getchar_unlocked();
    int value = 0;
    for (; ch >= '0'; ch = getchar_unlocked()) value = value * 10 + (ch - '0');
    return value;
}

struct Cell {
    int r, c;
};

// The four side faces, joined left to right as south, east, north, west, form a belt of m rows
// and 4m columns whose two ends meet.
constexpr Cell OUTWARD[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
constexpr int BELT_SLOT[4] = {1, 3, 0, 2};  // for the input order east, west, south, north

// The top-face cell that borders a column of the belt.
Cell rim(int m, int column) {
    const int j = column % m;
    switch (column / m) {
        case 0: return {m - 1, j};
        case 1: return {m - 1 - j, m - 1};
        case 2: return {0, m - 1 - j};
        default: return {j, 0};
    }
}

// Reads the five faces. Returns the moves from the start to the lowest cell of belt column
// door, or -1.
int cross_cube(int m, int door) {
    const int width = 4 * m;
    // Rows 0..m-1 hold the belt; rows m..2m-1 hold the top face in their first m columns.
    std::vector<char> open(2 * m * width);
    std::vector<Cell> frontier, next;
    for (int slot : BELT_SLOT)
        for (int r = 0; r < m; ++r)
            for (int c = 0; c < m; ++c) open[r * width + slot * m + c] = read_int() == 0;
    for (int r = m; r < 2 * m; ++r)
        for (int c = 0; c < m; ++c) {
            const int value = read_int();
            open[r * width + c] = value == 0;
            if (value == 2) frontier.push_back({r, c});
        }

    const auto visit = [&](int r, int c) {
        if (!open[r * width + c]) return;
        open[r * width + c] = false;
        next.push_back({r, c});
    };
    for (int moves = 0; !frontier.empty(); ++moves) {
        next.clear();
        for (const auto [r, c] : frontier) {
            if (r >= m) {
                const int i = r - m;
                i + 1 < m ? visit(r + 1, c) : visit(0, c);
                c + 1 < m ? visit(r, c + 1) : visit(0, 2 * m - 1 - i);
                i > 0 ? visit(r - 1, c) : visit(0, 3 * m - 1 - c);
                c > 0 ? visit(r, c - 1) : visit(0, 3 * m + i);
                continue;
            }
            if (r == m - 1 && c == door) return moves;
            visit(r, c + 1 < width ? c + 1 : 0);
            visit(r, c > 0 ? c - 1 : width - 1);
            if (r + 1 < m) visit(r + 1, c);
            if (r > 0) {
                visit(r - 1, c);
            } else {
                const Cell top = rim(m, c);
                visit(m + top.r, top.c);
            }
        }
        frontier.swap(next);
    }
    return -1;
}

int solve() {
    const int n = read_int(), m = read_int(), anomalies = read_int();
    const int width = n + 2;
    const int step[4] = {1, -1, width, -width};  // east, west, south, north
    const auto index = [&](int r, int c) { return (r + 1) * width + c + 1; };

    // A floor cell can be entered on turn t when t < closes[cell].
    constexpr int SOLID = -1;
    std::vector<int> closes(width * width, SOLID);
    Cell corner{-1, -1};
    int exit = 0;
    for (int r = 0; r < n; ++r)
        for (int c = 0; c < n; ++c) {
            const int value = read_int();
            if (value == 0 || value == 4) closes[index(r, c)] = INT_MAX;
            if (value == 4) exit = index(r, c);
            if (value == 3 && corner.r < 0) corner = {r, c};
        }

    int door = -1, passage = 0;
    for (int column = 0; column < 4 * m; ++column) {
        const Cell top = rim(m, column), out = OUTWARD[column / m];
        const int foot = index(corner.r + top.r + out.r, corner.c + top.c + out.c);
        if (closes[foot] != SOLID) door = column, passage = foot;
    }
    const int on_cube = cross_cube(m, door);
    if (on_cube < 0) return -1;

    for (int i = 0; i < anomalies; ++i) {
        const int r = read_int(), c = read_int(), dir = read_int(), period = read_int();
        int turn = 0;
        for (int at = index(r, c); closes[at] != SOLID && at != exit; at += step[dir]) {
            closes[at] = std::min(closes[at], turn);
            turn += period;
        }
    }

    std::vector<int> frontier, next;
    int turn = on_cube + 1;
    const auto visit = [&](int at) {
        if (turn >= closes[at]) return;
        closes[at] = SOLID;
        next.push_back(at);
    };
    visit(passage);
    while (closes[exit] != SOLID) {
        if (next.empty()) return -1;
        frontier.swap(next);
        next.clear();
        ++turn;
        for (int at : frontier)
            for (int s : step) visit(at + s);
    }
    return turn;
}

}  // namespace

int main() { std::printf("%d\n", solve()); }

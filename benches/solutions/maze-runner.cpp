// Maze Runner.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <vector>

namespace {

constexpr int MAX_N = 10;

struct Cell {
    int r, c;
};

int wall[MAX_N + 1][MAX_N + 1];  // rows and columns count from 1

int sign(int x) { return (x > 0) - (x < 0); }

// Moves the runner one cell toward the exit if it can.
bool step(Cell& runner, Cell goal) {
    const int dr = sign(goal.r - runner.r), dc = sign(goal.c - runner.c);
    if (dr && !wall[runner.r + dr][runner.c]) runner.r += dr;
    else if (dc && !wall[runner.r][runner.c + dc]) runner.c += dc;
    else return false;
    return true;
}

// The side, top row and left column of the preferred square that holds both cells.
std::tuple<int, int, int> squareAround(Cell a, Cell b) {
    const int side = std::max(std::abs(a.r - b.r), std::abs(a.c - b.c)) + 1;
    const int top = std::max(1, std::max(a.r, b.r) - side + 1);
    const int left = std::max(1, std::max(a.c, b.c) - side + 1);
    return {side, top, left};
}

void turnSquare(int side, int top, int left, std::vector<Cell>& runners, Cell& goal) {
    int old[MAX_N + 1][MAX_N + 1];
    std::memcpy(old, wall, sizeof wall);
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            wall[top + j][left + side - 1 - i] = std::max(0, old[top + i][left + j] - 1);

    const auto carry = [&](Cell& cell) {
        const int i = cell.r - top, j = cell.c - left;
        if (i >= 0 && i < side && j >= 0 && j < side) cell = {top + j, left + side - 1 - i};
    };
    for (Cell& runner : runners) carry(runner);
    carry(goal);
}

}  // namespace

int main() {
    int n, m, seconds;
    if (std::scanf("%d %d %d", &n, &m, &seconds) != 3) return 1;
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++)
            if (std::scanf("%d", &wall[r][c]) != 1) return 1;
    std::vector<Cell> runners(m);
    for (Cell& runner : runners)
        if (std::scanf("%d %d", &runner.r, &runner.c) != 2) return 1;
    Cell goal;
    if (std::scanf("%d %d", &goal.r, &goal.c) != 2) return 1;

    int steps = 0;
    while (seconds--) {
        for (Cell& runner : runners) steps += step(runner, goal);
        const auto escaped = [&](Cell runner) { return runner.r == goal.r && runner.c == goal.c; };
        runners.erase(std::remove_if(runners.begin(), runners.end(), escaped), runners.end());
        if (runners.empty()) break;

        auto best = squareAround(runners[0], goal);
        for (const Cell& runner : runners) best = std::min(best, squareAround(runner, goal));
        const auto [side, top, left] = best;
        turnSquare(side, top, left, runners, goal);
    }
    std::printf("%d\n%d %d\n", steps, goal.r, goal.c);
}

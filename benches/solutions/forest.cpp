// Magical Forest Exploration.
// Drops each golem step by step, then searches the graph whose nodes are whole golems.
#include <algorithm>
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

struct Golem {
    int centre;   // cell index
    int exit;     // cell index
    int bottom;   // forest row of the south arm
    int seen_by;  // the last spirit that entered it
};

constexpr int EMPTY = -1;
constexpr int WALL = -2;
constexpr int SKY = 2;  // forest row r is stored as row r + SKY, so rows -2..0 exist

}  // namespace

int main() {
    const int rows = read_int(), cols = read_int(), count = read_int();
    const int width = cols + 2;
    const int step[4] = {-width, 1, width, -1};  // north, east, south, west

    // Each cell holds EMPTY, WALL or an index into golems.
    std::vector<int> grid((rows + SKY + 2) * width, WALL);
    for (int r = 0; r <= rows + SKY; ++r) std::fill_n(&grid[r * width + 1], cols, EMPTY);

    const auto paint = [&](int centre, int value) {
        grid[centre] = value;
        for (int s : step) grid[centre + s] = value;
    };
    const auto can_drop = [&](int at) {
        return grid[at + 2 * width] == EMPTY && grid[at + width - 1] == EMPTY &&
               grid[at + width + 1] == EMPTY;
    };
    const auto can_roll = [&](int at, int side) {
        return grid[at + width + side] == EMPTY && grid[at - width + side] == EMPTY &&
               grid[at + 2 * side] == EMPTY && can_drop(at + side);
    };

    std::vector<Golem> golems;
    std::vector<int> stack;
    long long total = 0;
    for (int spirit = 0; spirit < count; ++spirit) {
        int row = -1;
        int at = (row + SKY) * width + read_int();
        int dir = read_int();
        for (;; ++row, at += width) {
            if (can_drop(at)) continue;
            if (can_roll(at, -1)) {
                --at;
                dir = (dir + 3) % 4;
            } else if (can_roll(at, +1)) {
                ++at;
                dir = (dir + 1) % 4;
            } else {
                break;
            }
        }

        if (row < 2) {
            for (const Golem& golem : golems) paint(golem.centre, EMPTY);
            golems.clear();
            continue;
        }

        const int id = static_cast<int>(golems.size());
        golems.push_back({at, at + step[dir], row + 1, spirit});
        paint(at, id);

        int deepest = 0;
        stack.assign(1, id);
        while (!stack.empty() && deepest < rows) {
            const Golem& golem = golems[stack.back()];
            stack.pop_back();
            deepest = std::max(deepest, golem.bottom);
            for (int s : step) {
                const int next = grid[golem.exit + s];
                if (next < 0 || golems[next].seen_by == spirit) continue;
                golems[next].seen_by = spirit;
                stack.push_back(next);
            }
        }
        total += deepest;
    }
    std::printf("%lld\n", total);
}

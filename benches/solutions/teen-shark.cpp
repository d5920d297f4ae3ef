// Teen Shark: depth-first search over the shark's meals, with a copy of the tank for each.
#include <algorithm>
#include <cstdio>

constexpr int SIDE = 4, FISH = 16;
constexpr int DR[8] = {-1, -1, 0, 1, 1, 1, 0, -1}, DC[8] = {0, -1, -1, -1, 0, 1, 1, 1};

struct Fish {
    int r, c, way;
    bool alive;
};

struct Tank {
    int number[SIDE][SIDE];  // 0 where there is no fish
    Fish fish[FISH + 1];
};

static bool inside(int r, int c) { return r >= 0 && r < SIDE && c >= 0 && c < SIDE; }

static void swim(Tank& tank, Fish& fish, int sharkRow, int sharkCol) {
    for (;; fish.way = (fish.way + 1) % 8) {
        const int r = fish.r + DR[fish.way], c = fish.c + DC[fish.way];
        if (!inside(r, c) || (r == sharkRow && c == sharkCol)) continue;
        Fish& other = tank.fish[tank.number[r][c]];
        std::swap(tank.number[r][c], tank.number[fish.r][fish.c]);
        other.r = fish.r;
        other.c = fish.c;
        fish.r = r;
        fish.c = c;
        return;
    }
}

// The most that the shark can eat, if it starts with the fish on this cell.
static int hunt(Tank tank, int row, int col) {
    const int prey = tank.number[row][col], way = tank.fish[prey].way;
    tank.number[row][col] = 0;
    tank.fish[prey].alive = false;
    for (Fish& fish : tank.fish)
        if (fish.alive) swim(tank, fish, row, col);
    int best = 0;
    for (int r = row + DR[way], c = col + DC[way]; inside(r, c); r += DR[way], c += DC[way])
        if (tank.number[r][c]) best = std::max(best, hunt(tank, r, c));
    return prey + best;
}

int main() {
    Tank tank = {};
    for (int r = 0; r < SIDE; ++r) {
        for (int c = 0; c < SIDE; ++c) {
            int way;
            if (std::scanf("%d %d", &tank.number[r][c], &way) != 2) return 1;
            tank.fish[tank.number[r][c]] = {r, c, way - 1, true};
        }
    }
    std::printf("%d\n", hunt(tank, 0, 0));
}

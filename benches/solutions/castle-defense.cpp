// Castle Defense: try every three posts, and move the archers up instead of the enemies down.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int MAX_SIDE = 15;

static int rows, cols, range;
static bool start[MAX_SIDE][MAX_SIDE], field[MAX_SIDE][MAX_SIDE];

static bool* aim(int wall, int post) {
    for (int distance = 1; distance <= range; ++distance) {
        const int last = std::min(cols - 1, post + distance - 1);
        for (int c = std::max(0, post - distance + 1); c <= last; ++c) {
            const int r = wall - distance + std::abs(c - post);
            if (r >= 0 && field[r][c]) return &field[r][c];
        }
    }
    return nullptr;
}

static int defend(int a, int b, int c) {
    std::memcpy(field, start, sizeof field);
    int kills = 0;
    for (int wall = rows; wall > 0; --wall) {
        for (bool* enemy : {aim(wall, a), aim(wall, b), aim(wall, c)}) {
            if (!enemy || !*enemy) continue;
            *enemy = false;
            ++kills;
        }
    }
    return kills;
}

int main() {
    if (std::scanf("%d %d %d", &rows, &cols, &range) != 3) return 1;
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < cols; ++c) {
            int value;
            if (std::scanf("%d", &value) != 1) return 1;
            start[r][c] = value;
        }
    }
    int best = 0;
    for (int a = 0; a < cols; ++a)
        for (int b = a + 1; b < cols; ++b)
            for (int c = b + 1; c < cols; ++c) best = std::max(best, defend(a, b, c));
    std::printf("%d\n", best);
}

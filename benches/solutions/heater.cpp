// Heater.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

constexpr int MAX_SIDE = 20, MAX_ROUNDS = 100, SENSOR = 5;
// One less than the heater codes of the input.
enum { RIGHT, LEFT, UP, DOWN };
constexpr int DR[4] = {0, 0, -1, 1};
constexpr int DC[4] = {1, -1, 0, 0};

struct Cell {
    int r, c;
};

int rows, cols;
bool isOpen[MAX_SIDE][MAX_SIDE][4];
int gain[MAX_SIDE][MAX_SIDE];  // what the heaters add to the cell, the same in every round
int heat[MAX_SIDE][MAX_SIDE];

void addHeater(Cell heater, int forward) {
    bool reached[MAX_SIDE][MAX_SIDE] = {};
    std::vector<Cell> layer{{heater.r + DR[forward], heater.c + DC[forward]}}, next;
    const auto advance = [&](int r, int c) {
        if (!isOpen[r][c][forward]) return;
        const int nr = r + DR[forward], nc = c + DC[forward];
        if (reached[nr][nc]) return;
        reached[nr][nc] = true;
        next.push_back({nr, nc});
    };
    const int firstSide = forward <= LEFT ? UP : RIGHT;
    for (int degrees = 5; degrees >= 1; degrees--) {
        next.clear();
        for (const auto [r, c] : layer) {
            gain[r][c] += degrees;
            advance(r, c);
            for (int side = firstSide; side < firstSide + 2; side++)
                if (isOpen[r][c][side]) advance(r + DR[side], c + DC[side]);
        }
        layer.swap(next);
    }
}

void diffuse() {
    int old[MAX_SIDE][MAX_SIDE];
    std::memcpy(old, heat, sizeof heat);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            for (const int d : {RIGHT, DOWN}) {
                if (!isOpen[r][c][d]) continue;
                const int nr = r + DR[d], nc = c + DC[d];
                const int flow = (old[r][c] - old[nr][nc]) / 4;  // truncates toward zero
                heat[r][c] -= flow;
                heat[nr][nc] += flow;
            }
        }
    }
}

void coolBorder() {
    for (int r = 0; r < rows; r++) {
        const int stride = r == 0 || r == rows - 1 ? 1 : cols - 1;
        for (int c = 0; c < cols; c += stride)
            if (heat[r][c] > 0) heat[r][c]--;
    }
}

}  // namespace

int main() {
    int wanted;
    if (std::scanf("%d %d %d", &rows, &cols, &wanted) != 3) return 1;
    int kind[MAX_SIDE][MAX_SIDE];
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            if (std::scanf("%d", &kind[r][c]) != 1) return 1;
            for (int d = 0; d < 4; d++) {
                const int nr = r + DR[d], nc = c + DC[d];
                isOpen[r][c][d] = nr >= 0 && nr < rows && nc >= 0 && nc < cols;
            }
        }
    }
    int walls;
    if (std::scanf("%d", &walls) != 1) return 1;
    while (walls--) {
        int x, y, t;
        if (std::scanf("%d %d %d", &x, &y, &t) != 3) return 1;
        const int r = x - 1, c = y - 1;
        if (t == 0) isOpen[r][c][UP] = isOpen[r - 1][c][DOWN] = false;
        else isOpen[r][c][RIGHT] = isOpen[r][c + 1][LEFT] = false;
    }

    std::vector<Cell> sensors;
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            if (kind[r][c] == SENSOR) sensors.push_back({r, c});
            else if (kind[r][c]) addHeater({r, c}, kind[r][c] - 1);
        }
    }

    const auto warm = [&](Cell sensor) { return heat[sensor.r][sensor.c] >= wanted; };
    int round = 1;
    for (; round <= MAX_ROUNDS; round++) {
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) heat[r][c] += gain[r][c];
        diffuse();
        coolBorder();
        if (std::all_of(sensors.begin(), sensors.end(), warm)) break;
    }
    std::printf("%d\n", round);
}

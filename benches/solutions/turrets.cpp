// Turrets.
#include <algorithm>
#include <cstdio>
#include <tuple>

namespace {

constexpr int MAX_CELLS = 100;
// Right, down, left, up, then the diagonals.
constexpr int DR[8] = {0, 1, 0, -1, 1, 1, -1, -1};
constexpr int DC[8] = {1, 0, -1, 0, 1, -1, 1, -1};

// Cells are numbered in reading order.
int cells;
int row[MAX_CELLS], col[MAX_CELLS], neighbour[MAX_CELLS][8];
int power[MAX_CELLS], lastShot[MAX_CELLS], cameFrom[MAX_CELLS];

bool weaker(int a, int b) {
    return std::make_tuple(power[a], -lastShot[a], -(row[a] + col[a]), -col[a]) <
           std::make_tuple(power[b], -lastShot[b], -(row[b] + col[b]), -col[b]);
}

// Trying the steps in order of preference leaves the preferred shortest route in cameFrom.
bool findRoute(int from, int to) {
    std::fill(cameFrom, cameFrom + cells, -1);
    int queue[MAX_CELLS], tail = 0;
    queue[tail++] = cameFrom[from] = from;
    for (int head = 0; head < tail; head++) {
        for (int d = 0; d < 4; d++) {
            const int next = neighbour[queue[head]][d];
            if (power[next] <= 0 || cameFrom[next] >= 0) continue;
            cameFrom[next] = queue[head];
            if (next == to) return true;
            queue[tail++] = next;
        }
    }
    return false;
}

}  // namespace

int main() {
    int n, m, turns;
    if (std::scanf("%d %d %d", &n, &m, &turns) != 3) return 1;
    cells = n * m;
    for (int i = 0; i < cells; i++) {
        if (std::scanf("%d", &power[i]) != 1) return 1;
        row[i] = i / m;
        col[i] = i % m;
        for (int d = 0; d < 8; d++)
            neighbour[i][d] = (row[i] + DR[d] + n) % n * m + (col[i] + DC[d] + m) % m;
    }

    for (int turn = 1; turn <= turns; turn++) {
        int attacker = -1, target = -1;
        for (int i = 0; i < cells; i++) {
            if (power[i] <= 0) continue;
            if (attacker < 0 || weaker(i, attacker)) attacker = i;
            if (target < 0 || weaker(target, i)) target = i;
        }
        if (attacker == target) break;  // only one turret is standing

        power[attacker] += n + m;
        lastShot[attacker] = turn;
        const int shot = power[attacker];

        bool involved[MAX_CELLS] = {};
        involved[attacker] = true;
        const auto hit = [&](int i, int damage) {
            power[i] -= damage;
            involved[i] = true;
        };
        if (findRoute(attacker, target)) {
            for (int i = cameFrom[target]; i != attacker; i = cameFrom[i]) hit(i, shot / 2);
        } else {
            for (const int i : neighbour[target])
                if (i != attacker && power[i] > 0) hit(i, shot / 2);
        }
        hit(target, shot);

        for (int i = 0; i < cells; i++)
            if (power[i] > 0 && !involved[i]) power[i]++;
    }
    std::printf("%d\n", *std::max_element(power, power + cells));
}

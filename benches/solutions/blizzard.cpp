// Blizzard.
#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

constexpr int MAX_N = 49;

// The index just past the run that starts at `from`.
int runEnd(const std::vector<int>& beads, int from) {
    const int size = static_cast<int>(beads.size());
    int to = from + 1;
    while (to < size && beads[to] == beads[from]) to++;
    return to;
}

// Removes every run of four or more at once and returns the points gained.
int explode(std::vector<int>& beads) {
    const int size = static_cast<int>(beads.size());
    int points = 0, kept = 0;
    for (int from = 0, to; from < size; from = to) {
        to = runEnd(beads, from);
        if (to - from >= 4) points += (to - from) * beads[from];
        else for (int i = from; i < to; i++) beads[kept++] = beads[i];
    }
    beads.resize(kept);
    return points;
}

}  // namespace

int main() {
    int n, spells;
    if (std::scanf("%d %d", &n, &spells) != 2) return 1;
    const int centre = n / 2, slots = n * n - 1;

    // slotOf[r][c] is the cell's index in `beads`. The legs go left, down, right, up.
    static int slotOf[MAX_N][MAX_N];
    const int legR[4] = {0, 1, 0, -1}, legC[4] = {-1, 0, 1, 0};
    for (int leg = 0, r = centre, c = centre, slot = 0; slot < slots; leg++) {
        for (int step = 0; step <= leg / 2 && slot < slots; step++) {
            r += legR[leg % 4];
            c += legC[leg % 4];
            slotOf[r][c] = slot++;
        }
    }

    std::vector<int> beads(slots), next;
    const auto closeUp = [&] { beads.erase(std::remove(beads.begin(), beads.end(), 0), beads.end()); };
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            int value;
            if (std::scanf("%d", &value) != 1) return 1;
            if (value) beads[slotOf[r][c]] = value;
        }
    }
    closeUp();

    const int spellR[5] = {0, -1, 1, 0, 0}, spellC[5] = {0, 0, 0, -1, 1};
    int score = 0;
    while (spells--) {
        int d, reach;
        if (std::scanf("%d %d", &d, &reach) != 2) return 1;
        for (int step = 1; step <= reach; step++) {
            const int slot = slotOf[centre + spellR[d] * step][centre + spellC[d] * step];
            if (slot < static_cast<int>(beads.size())) beads[slot] = 0;
        }
        closeUp();

        while (const int points = explode(beads)) score += points;

        // The number of slots is even, so a pair is never cut in half.
        next.clear();
        const int size = static_cast<int>(beads.size());
        for (int from = 0, to; from < size && static_cast<int>(next.size()) < slots; from = to) {
            to = runEnd(beads, from);
            next.push_back(to - from);
            next.push_back(beads[from]);
        }
        beads.swap(next);
    }
    std::printf("%d\n", score);
}

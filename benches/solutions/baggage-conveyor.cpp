// Baggage Conveyor Belt: each turn finds the bag that wins each cell, then follows the chains.
#include <algorithm>
#include <cstdio>

constexpr int SIDE = 10, MAX_BAGS = 30, BAY = 9;
constexpr int STEP[5] = {0, SIDE, -1, -SIDE, 1};

struct Bag {
    int due, at, weight, waited, loaded;
    bool riding, damaged;
};

static int hall[SIDE * SIDE];
static Bag bags[MAX_BAGS], *occupant[SIDE * SIDE], *winner[SIDE * SIDE];

static int ahead(const Bag& bag) { return bag.at + STEP[hall[bag.at]]; }

static bool goes(const Bag& bag) {
    const int to = ahead(bag);
    return winner[to] == &bag && (!occupant[to] || goes(*occupant[to]));
}

int main() {
    int n, count;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c)
            if (std::scanf("%d", &hall[r * SIDE + c]) != 1) return 1;
    if (std::scanf("%d", &count) != 1) return 1;
    Bag* byDue[MAX_BAGS];
    for (int i = 0; i < count; ++i) {
        int r, c;
        if (std::scanf("%d %d %d %d", &bags[i].due, &r, &c, &bags[i].weight) != 4) return 1;
        bags[i].at = r * SIDE + c;
        byDue[i] = &bags[i];
    }
    std::sort(byDue, byDue + count, [](const Bag* a, const Bag* b) { return a->due < b->due; });

    for (int now = 1, left = count; left > 0; ++now) {
        std::fill_n(winner, SIDE * SIDE, nullptr);
        for (Bag& bag : bags) {
            if (!bag.riding) continue;
            Bag*& best = winner[ahead(bag)];
            if (!best || bag.weight > best->weight) best = &bag;
        }
        for (Bag& bag : bags)
            if (bag.riding) bag.waited = goes(bag) ? 0 : bag.waited + 1;
        std::fill_n(occupant, SIDE * SIDE, nullptr);
        for (Bag& bag : bags) {
            if (!bag.riding) continue;
            if (bag.waited == 0) bag.at = ahead(bag);
            if (bag.waited >= 3) bag.damaged = true;
            if (hall[bag.at] == BAY) {
                bag.riding = false;
                bag.loaded = now;
                --left;
            } else {
                occupant[bag.at] = &bag;
            }
        }
        for (int i = 0; i < count && byDue[i]->due <= now; ++i) {
            Bag& bag = *byDue[i];
            if (bag.riding || bag.loaded || occupant[bag.at]) continue;
            bag.riding = true;
            occupant[bag.at] = &bag;
        }
    }
    for (int i = 0; i < count; ++i)
        std::printf("%d%c", bags[i].damaged ? -bags[i].loaded : bags[i].loaded,
                    i + 1 < count ? ' ' : '\n');
}

// Honey Harvest: the best subset of each stretch, then the best pair of stretches.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 10;

static int honey[MAX_SIDE * MAX_SIDE];   // row after row
static int profit[MAX_SIDE * MAX_SIDE];  // of the stretch that starts here; 0 if none fits

static int bestProfit(const int* hive, int hives, int room) {
    if (hives == 0) return 0;
    const int without = bestProfit(hive + 1, hives - 1, room);
    if (*hive > room) return without;
    return std::max(without, *hive * *hive + bestProfit(hive + 1, hives - 1, room - *hive));
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int t = 1; t <= cases; ++t) {
        int side, length, capacity;
        if (std::scanf("%d %d %d", &side, &length, &capacity) != 3) return 1;
        for (int i = 0; i < side * side; ++i)
            if (std::scanf("%d", &honey[i]) != 1) return 1;
        int most = 0, earlier = 0;  // the best of the stretches that end before this one
        for (int i = 0; i < side * side; ++i) {
            profit[i] = i % side + length <= side ? bestProfit(honey + i, length, capacity) : 0;
            if (i >= length) earlier = std::max(earlier, profit[i - length]);
            most = std::max(most, earlier + profit[i]);
        }
        std::printf("#%d %d\n", t, most);
    }
}

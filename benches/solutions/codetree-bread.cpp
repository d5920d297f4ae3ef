// Codetree Bread: a breadth-first search from the store for every step that a person takes.
#include <cstdio>
#include <cstring>

constexpr int SIDE = 17, MAX_PEOPLE = 30;  // with a closed frame
constexpr int STEP[4] = {-SIDE, -1, 1, SIDE};

static bool isCamp[SIDE * SIDE], isOpen[SIDE * SIDE];
static int dist[SIDE * SIDE], store[MAX_PEOPLE], at[MAX_PEOPLE];

// Measures distances from `start`, and returns the first of the nearest cells that are wanted.
template <class Wanted>
static int search(int start, Wanted wanted) {
    static int queue[SIDE * SIDE];
    std::memset(dist, -1, sizeof dist);
    int tail = 0, best = 0;
    dist[start] = 0;
    queue[tail++] = start;
    for (int head = 0; head < tail; ++head) {
        const int cell = queue[head];
        if (best && dist[cell] > dist[best]) break;
        if (wanted(cell) && (!best || cell < best)) best = cell;
        for (const int step : STEP) {
            if (!isOpen[cell + step] || dist[cell + step] >= 0) continue;
            dist[cell + step] = dist[cell] + 1;
            queue[tail++] = cell + step;
        }
    }
    return best;
}

int main() {
    int n, people;
    if (std::scanf("%d %d", &n, &people) != 2) return 1;
    for (int r = 1; r <= n; ++r) {
        for (int c = 1; c <= n; ++c) {
            int value;
            if (std::scanf("%d", &value) != 1) return 1;
            isCamp[r * SIDE + c] = value;
            isOpen[r * SIDE + c] = true;
        }
    }
    for (int i = 0; i < people; ++i) {
        int r, c;
        if (std::scanf("%d %d", &r, &c) != 2) return 1;
        store[i] = r * SIDE + c;
    }

    int minute = 0;
    for (int arrived = 0; arrived < people; ++minute) {
        for (int i = 0; i < people && i < minute; ++i) {
            if (at[i] == store[i]) continue;
            // STEP ascends, so the first cell is also the preferred one.
            at[i] = search(store[i], [from = at[i]](int cell) {
                const int step = cell - from;
                return step == -SIDE || step == -1 || step == 1 || step == SIDE;
            });
        }
        for (int i = 0; i < people && i < minute; ++i) {
            if (at[i] != store[i] || !isOpen[at[i]]) continue;
            isOpen[at[i]] = false;
            ++arrived;
        }
        if (minute < people) {
            at[minute] = search(store[minute], [](int cell) { return isCamp[cell]; });
            isOpen[at[minute]] = false;
        }
    }
    std::printf("%d\n", minute);
}

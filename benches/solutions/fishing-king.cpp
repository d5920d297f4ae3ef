// Fishing King: a list of the living sharks, each moved in one step round its unfolded lap.
#include <cstdio>
#include <cstring>

constexpr int MAX_SIDE = 100;

struct Shark {
    int at[2];  // row and column, from 0
    int axis;   // which of the two changes
    int phase;  // the place in a lap that runs from 0 to the far end and back
    int speed, size;
};

static Shark sharks[MAX_SIDE * MAX_SIDE];
static int occupant[MAX_SIDE][MAX_SIDE];  // by column and row: an index into `sharks`, or -1

int main() {
    int rows, cols, count;
    if (std::scanf("%d %d %d", &rows, &cols, &count) != 3) return 1;
    const int laps[2] = {2 * (rows - 1), 2 * (cols - 1)};
    std::memset(occupant, -1, sizeof occupant);
    for (int i = 0; i < count; ++i) {
        int r, c, speed, heading, size;
        if (std::scanf("%d %d %d %d %d", &r, &c, &speed, &heading, &size) != 5) return 1;
        const int axis = heading > 2, lap = laps[axis], place = (axis ? c : r) - 1;
        const int phase = heading == 2 || heading == 3 ? place : (lap - place) % lap;
        sharks[i] = {{r - 1, c - 1}, axis, phase, speed % lap, size};
        occupant[c - 1][r - 1] = i;
    }

    int haul = 0;
    for (int column = 0; column < cols; ++column) {
        int caught = -1;
        for (int r = 0; r < rows && caught < 0; ++r) caught = occupant[column][r];
        if (caught >= 0) {
            haul += sharks[caught].size;
            sharks[caught] = sharks[--count];
        }
        std::memset(occupant, -1, sizeof occupant);
        int living = 0;
        for (int i = 0; i < count; ++i) {
            Shark shark = sharks[i];
            const int lap = laps[shark.axis];
            shark.phase += shark.speed;
            if (shark.phase >= lap) shark.phase -= lap;
            shark.at[shark.axis] = 2 * shark.phase <= lap ? shark.phase : lap - shark.phase;
            int& other = occupant[shark.at[1]][shark.at[0]];
            if (other < 0) sharks[other = living++] = shark;
            else if (sharks[other].size < shark.size) sharks[other] = shark;
        }
        count = living;
    }
    std::printf("%d\n", haul);
}

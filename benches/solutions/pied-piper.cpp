// Pied Piper: follow the arrows from each cell, and count the walks that run into themselves.
#include <cstdio>

constexpr int MAX_SIDE = 1000;

static char arrow[MAX_SIDE][MAX_SIDE + 1];
static int firstWalk[MAX_SIDE][MAX_SIDE];  // the walk that came here first, or 0

static bool findsNewLoop(int r, int c, int walk) {
    while (!firstWalk[r][c]) {
        firstWalk[r][c] = walk;
        const char way = arrow[r][c];
        r += (way == 'D') - (way == 'U');
        c += (way == 'R') - (way == 'L');
    }
    return firstWalk[r][c] == walk;
}

int main() {
    int rows, cols;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 0; r < rows; ++r)
        if (std::scanf("%1000s", arrow[r]) != 1) return 1;
    int loops = 0, walks = 0;
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c) loops += findsNewLoop(r, c, ++walks);
    std::printf("%d\n", loops);
}

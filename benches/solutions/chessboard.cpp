// Repainting a Chessboard: try every cut. What one pattern repaints, the other leaves.
#include <algorithm>
#include <cstdio>

constexpr int MAX_SIDE = 50, CUT = 8;

static char board[MAX_SIDE][MAX_SIDE + 1];

int main() {
    int rows, cols;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int r = 0; r < rows; ++r)
        if (std::scanf("%50s", board[r]) != 1) return 1;
    int fewest = CUT * CUT;
    for (int top = 0; top + CUT <= rows; ++top) {
        for (int left = 0; left + CUT <= cols; ++left) {
            int wrong = 0;
            for (int r = top; r < top + CUT; ++r)
                for (int c = left; c < left + CUT; ++c) wrong += (board[r][c] == 'W') ^ (r + c) % 2;
            fewest = std::min({fewest, wrong, CUT * CUT - wrong});
        }
    }
    std::printf("%d\n", fewest);
}

// Prints two labelled boards a round on standard error, each with a border.
#include <cstdio>

int n, m, rounds, grass[8][8], r[4], c[4], way[4], fed[4];
const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

void show(const char* label, int t, int board[8][8]) {
    fprintf(stderr, "== %s %d ==\n", label, t);
    for (int y = 0; y <= n + 1; y++)
        for (int x = 0; x <= n + 1; x++) fprintf(stderr, "%3d%s", board[y][x], x > n ? "\n" : "");
}

int main() {
    scanf("%d %d %d", &n, &m, &rounds);
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++) scanf("%d", &grass[y][x]);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &r[i], &c[i], &way[i]);
    for (int t = 1; t <= rounds; t++) {
        int crowd[8][8] = {};
        for (int i = 0; i < m; i++) {
            int y = r[i] + dr[way[i]], x = c[i] + dc[way[i]];
            if (y < 1 || y > n || x < 1 || x > n) way[i] ^= 2;
            else r[i] = y, c[i] = x;
            crowd[r[i]][c[i]]++;
        }
        show("moved", t, crowd);
        for (int i = 0; i < m; i++) {
            fed[i] += grass[r[i]][c[i]];
            grass[r[i]][c[i]] = 0;
        }
        show("eaten", t, grass);
    }
    for (int i = 0; i < m; i++) printf("%d%c", fed[i], i + 1 < m ? ' ' : '\n');
}

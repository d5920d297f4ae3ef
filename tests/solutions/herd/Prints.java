// Prints a board before the rounds and two in each on standard output, with nothing between them.
import java.util.*;

public class Prints {
    static void show(Object[] rows) {
        for (Object row : rows)
            System.out.println(row instanceof int[] ? Arrays.toString((int[]) row) : Arrays.toString((char[]) row));
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), rounds = in.nextInt();
        int[][] grass = new int[n][n], flock = new int[m][];
        for (int[] row : grass) for (int x = 0; x < n; x++) row[x] = in.nextInt();
        for (int i = 0; i < m; i++) flock[i] = new int[] {in.nextInt() - 1, in.nextInt() - 1, in.nextInt(), 0};
        int[] dr = {-1, 0, 1, 0}, dc = {0, 1, 0, -1};
        show(grass);
        for (int t = 1; t <= rounds; t++) {
            char[][] field = new char[n][n];
            for (char[] row : field) Arrays.fill(row, '.');
            for (int[] s : flock) {
                int y = s[0] + dr[s[2]], x = s[1] + dc[s[2]];
                if (y < 0 || y >= n || x < 0 || x >= n) s[2] ^= 2;
                else { s[0] = y; s[1] = x; }
                field[s[0]][s[1]] = 'S';
            }
            show(field);
            for (int[] s : flock) {
                s[3] += grass[s[0]][s[1]];
                grass[s[0]][s[1]] = 0;
            }
            show(grass);
        }
        StringJoiner answer = new StringJoiner(" ");
        for (int[] s : flock) answer.add("" + s[3]);
        System.out.println(answer);
    }
}

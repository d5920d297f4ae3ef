// Tail Catching Game.
// Numbers the cells of each loop once; a team is then a head position, a heading and a size.
#include <cstdio>
#include <vector>

namespace {

int read_int() {
    int ch = getchar_unlocked();
    while (ch != EOF && ch < '0') ch = getchar_unlocked();
    int value = 0;
    for (; ch >= '0'; ch = getchar_unlocked()) value = value * 10 + (ch - '0');
    return value;
}

enum Tile : char { BLANK, HEAD, MIDDLE, TAIL, TRACK };

struct Team {
    int length = 0;    // cells in the loop
    int size = 0;      // people
    int head = 0;      // position of the head on the loop
    int heading = -1;  // +1 or -1: the change of position in one move

    // For positions at most one lap out of range.
    int wrap(int position) const {
        return position < 0 ? position + length : position >= length ? position - length : position;
    }
};

struct Place {
    int team = -1;
    int position = 0;
};

}  // namespace

int main() {
    const int n = read_int(), team_count = read_int(), rounds = read_int();
    const int width = n + 2;
    const int step[4] = {1, -width, -1, width};  // the ball's heading on each of the four sides
    const auto index = [&](int r, int c) { return r * width + c; };

    std::vector<char> tile(width * width, BLANK);
    for (int r = 1; r <= n; ++r)
        for (int c = 1; c <= n; ++c) tile[index(r, c)] = static_cast<char>(read_int());

    // Walk each loop from the head through the body, so positions grow towards the tail.
    std::vector<Place> place(tile.size());
    std::vector<Team> teams;
    teams.reserve(team_count);
    for (int head = 0; head < width * width; ++head) {
        if (tile[head] != HEAD) continue;
        Team team;
        for (int at = head; at >= 0;) {
            place[at] = {static_cast<int>(teams.size()), team.length++};
            if (tile[at] == TAIL) team.size = team.length;
            int next = -1;
            for (int s : step) {
                const bool follows = at == head ? tile[at + s] == MIDDLE : tile[at + s] != BLANK;
                if (follows && place[at + s].team < 0) next = at + s;
            }
            at = next;
        }
        teams.push_back(team);
    }

    long long total = 0;
    for (int round = 0; round < rounds; ++round) {
        for (Team& team : teams) team.head = team.wrap(team.head + team.heading);

        const int side = round / n % 4, i = round % n;
        const int entry[4] = {index(1 + i, 1), index(n, 1 + i), index(n - i, n), index(1, n - i)};
        for (int at = entry[side], left = n; left > 0; at += step[side], --left) {
            if (place[at].team < 0) continue;
            Team& team = teams[place[at].team];
            const long long rank = team.wrap((team.head - place[at].position) * team.heading) + 1;
            if (rank > team.size) continue;
            total += rank * rank;
            team.head = team.wrap(team.head - team.heading * (team.size - 1));
            team.heading = -team.heading;
            break;
        }
    }
    std::printf("%lld\n", total);
}

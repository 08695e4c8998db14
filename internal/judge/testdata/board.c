// A solution to Baekjoon 16920. It is right, unless its argument names a mistake to make.
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 1000 };

static const char *mistake = "";
static int rows, cols, players;
static long speed[10];
static char grid[SIDE][SIDE + 1];
static int queue[10][SIDE * SIDE], head[10], tail[10], territory[10];
static const int down[] = {0, 1, 0, -1, 1, 1, -1, -1}, right[] = {1, 0, -1, 0, 1, -1, 1, -1};
static int directions = 4;

static int makes(const char *name) { return strcmp(mistake, name) == 0; }

static void claim(int player, int r, int c) {
    grid[r][c] = '0' + player;
    queue[player][tail[player]++] = r * SIDE + c;
    territory[player]++;
}

static int is_empty(int r, int c) { return r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] == '.'; }

// Claims the cells that lie up to some steps on from a cell, each along the first way that reaches it.
static void dive(int player, int cell, long steps) {
    for (int d = 0; d < directions && steps > 0; d++) {
        int r = cell / SIDE + down[d], c = cell % SIDE + right[d];
        if (is_empty(r, c)) {
            claim(player, r, c);
            dive(player, r * SIDE + c, steps - 1);
        }
    }
}

static void expand(int player, long steps) {
    for (int end = tail[player]; head[player] < end;) dive(player, queue[player][head[player]++], steps);
}

int main(int argc, char **argv) {
    if (argc > 1) mistake = argv[1];
    if (makes("diagonals")) directions = 8;
    int depth_first = makes("depth-first"), every_step = makes("every-step"), stops_early = makes("stops-early");
    int backwards = makes("last-player-first"), one_castle = makes("one-castle");

    if (scanf("%d %d %d", &rows, &cols, &players) != 3) return 1;
    for (int p = 1; p <= players; p++)
        if (scanf("%ld", &speed[p]) != 1) return 1;
    long cap = makes("speed-of-sides") ? rows + cols : makes("speed-of-100000") ? 100000 : LONG_MAX;
    for (int p = 1; p <= players; p++)
        if (speed[p] > cap) speed[p] = cap;
    if (makes("small-array") && rows > 500) return *(volatile int *)0;
    for (int r = 0; r < rows; r++) {
        if (scanf("%1000s", grid[r]) != 1) return 1;
        for (int c = 0; c < cols; c++) {
            int player = grid[r][c] - '0';
            if (player >= 1 && player <= 9 && !(one_castle && tail[player] > 0)) claim(player, r, c);
        }
    }

    int rounds = makes("rounds-of-sides") ? rows + cols : INT_MAX;
    for (int moving = players; moving > (stops_early ? players - 1 : 0) && rounds > 0; rounds--) {
        moving = 0;
        for (int turn = 1; turn <= players; turn++) {
            int p = backwards ? players + 1 - turn : turn;
            int before = territory[p];
            if (depth_first) {
                expand(p, speed[p]);
            } else {
                for (volatile long step = 0; step < speed[p] && (every_step || head[p] < tail[p]); step++) expand(p, 1);
            }
            moving += territory[p] > before;
        }
    }
    for (int p = 1; p <= players; p++) printf("%d ", territory[p]);
    return 0;
}

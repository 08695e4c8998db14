// Solutions to the problems on stones. The first argument is the problem. Each is right, unless a second argument
// names a mistake to make.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *problem, *mistake = "";
static int narrow;
static long moves[100], move_count;

static int is(const char *id) { return strcmp(problem, id) == 0; }
static int makes(const char *name) { return strcmp(mistake, name) == 0; }

static long number(void) {
    long n = -1;
    if (scanf("%ld", &n) != 1) return -1;
    return narrow ? (int)n : n;
}

static void read_moves(long count) {
    move_count = count;
    for (int i = 0; i < count; i++) moves[i] = number();
}

static void use_moves(long a, long b, long c) {
    moves[0] = a;
    moves[1] = b;
    moves[2] = c;
    move_count = 3;
}

static int wins(long heap, int misere) {
    static char table[1000001];
    int sorted = makes("sorted-moves");
    for (long n = 0; n <= heap; n++) {
        table[n] = misere && n == 0;
        for (int i = 0; i < move_count && !(sorted && moves[i] > n); i++)
            if (moves[i] <= n && !table[n - moves[i]]) table[n] = 1;
    }
    return table[heap];
}

static int wins_baekjoon(long heap) {
    int has_four = is("boj9657") || is("boj9658") || is("boj9660");
    int misere = (is("boj9656") || is("boj9658")) && !makes("normal-play");
    if (makes("rare") && heap % 500 == 277) return heap % 2 == 0;
    if (makes("hog")) {
        volatile char *table = malloc(256 << 20);
        for (int i = 0; i < 256 << 20; i += 1024) table[i] = 1;
        pause();
    }
    if (is("boj9661") && !makes("parity")) return heap % 5 != 0 && heap % 5 != 2;
    use_moves(1, 3, has_four ? 4 : 3);
    return wins(heap > 1000 ? heap % 14 : heap < 0 ? 0 : heap, misere);
}

// The last 22 outcomes decide the next, so they repeat once such a window does.
static long count_losses(long last) {
    static int seen_at[1 << 22], losses[1 << 22];
    unsigned mask = 0, lost = 1;
    for (int i = 0; i < move_count; i++) mask |= 1u << (moves[i] - 1);
    for (long n = 1; n <= last; n++) {
        int loses = (lost & mask) == 0;
        losses[n] = losses[n - 1] + loses;
        lost = (lost << 1 | loses) & ((1 << 22) - 1);
        if (seen_at[lost]) {
            long start = seen_at[lost], period = n - start;
            return (last - start) / period * (losses[n] - losses[start]) + losses[start + (last - start) % period];
        }
        seen_at[lost] = n;
    }
    return losses[last];
}

static int wins_nim(void) {
    long sum = 0, large = 0, stones = 0;
    int modulus = is("cses1098") ? (makes("modulo-three") ? 3 : 4) : 0, adds = makes("sum");
    for (long count = number(); count > 0; count--) {
        long heap = number();
        large += heap > 1;
        stones += heap;
        sum = adds ? (sum + heap) % 2 : sum ^ (modulus ? heap % modulus : heap);
    }
    if (makes("16-bit-sum")) sum = (short)sum;
    if (makes("32-bit-total") && (int)stones < 0) large = 0;
    return is("boj11694") && !large && !makes("normal-play") ? sum == 0 : sum != 0;
}

static void solve_s_nim(void) {
    static int value[10001], seen_for[102];
    for (long count; (count = number()) > 0; puts("")) {
        read_moves(count);
        memset(seen_for, -1, sizeof seen_for);
        for (int n = 0; n <= 10000; n++) {
            for (int i = 0; i < move_count; i++)
                if (moves[i] <= n) seen_for[value[n - moves[i]]] = n;
            for (value[n] = 0; seen_for[value[n]] == n;) value[n]++;
        }
        for (long games = number(); games > 0; games--) {
            int sum = 0;
            for (long heaps = number(); heaps > 0; heaps--) sum ^= value[number()];
            printf(makes("line-for-each") ? "%c\n" : "%c", sum ? 'W' : 'L');
        }
    }
}

int main(int argc, char **argv) {
    problem = argv[1];
    if (argc > 2) mistake = argv[2];
    narrow = makes("32-bit");

    if (is("boj9662")) {
        long last = number();
        read_moves(number());
        printf("%ld\n", count_losses(last) + makes("counts-zero"));
    } else if (is("boj11868") || is("boj11694")) {
        puts(wins_nim() ? "koosaga" : "cubelover");
    } else if (is("cses1730") || is("cses1098")) {
        for (long cases = number(); cases > 0; cases--) puts(wins_nim() ? makes("capital") ? "First" : "first" : "second");
    } else if (is("atcoder-dp-k")) {
        long count = number(), heap = number();
        read_moves(count);
        puts(wins(heap, 0) ? "First" : "Second");
    } else if (is("kattis-bachetsgame")) {
        for (long heap; (heap = number()) > 0;) {
            read_moves(number());
            puts(wins(heap, 0) ? "Stan wins" : "Ollie wins");
            if (makes("one-case")) break;
        }
    } else if (is("poj2960")) {
        solve_s_nim();
    } else if (is("hackerrank-game-of-stones")) {
        use_moves(2, 3, 5);
        for (long cases = number(); cases > 0; cases--) puts(wins(number(), 0) ? "First" : "Second");
    } else {
        puts(wins_baekjoon(number()) ? "SK" : "CY");
    }
    return 0;
}

/* The measure of a rule sweep: Brent's method, a heap at a time, on a window of losses in one register.
   For every set of five moves whose largest is up to its argument (under 64), it prints the start and the period. */
#include <stdio.h>
#include <stdlib.h>

typedef unsigned long long word;

static inline word next(word losses, word moves) { return 2 * losses + ((losses & moves) == 0); }

static void cycle(word moves, int largest) {
  word window = (1ULL << largest) - 1, saved = 0, now = next(0, moves);
  long period = 1, start = 0;
  for (long limit = 1; (now ^ saved) & window; period++) {
    if (period == limit) saved = now, limit += limit, period = 0;
    now = next(now, moves);
  }
  word behind = 0, ahead = 0;
  for (long left = period; left; left--) ahead = next(ahead, moves);
  for (long heaps = 1; (ahead ^ behind) & window; heaps++) {
    ahead = next(ahead, moves), behind = next(behind, moves);
    start = (ahead ^ behind) & 1 ? heaps : start;
  }
  printf("%ld %ld\n", start, period);
}

int main(int argc, char **argv) {
  if (argc < 2) return 1;
  for (int e = 4, most = atoi(argv[1]); e < most; e++)
    for (int a = 0; a < e; a++)
      for (int b = a + 1; b < e; b++)
        for (int c = b + 1; c < e; c++)
          for (int d = c + 1; d < e; d++) cycle(1ULL << a | 1ULL << b | 1ULL << c | 1ULL << d | 1ULL << e, e + 1);
}

// The measure for solver speed: a plain queue BFS in C, on a flat byte grid.
// It reads one clean board from standard input, and checks nothing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct player {
  long speed;
  unsigned *cells, *next, *end;  // all it holds; the first not yet expanded; past the last
};

static inline unsigned *claim(char *grid, unsigned cell, unsigned *end) {
  if (grid[cell] == '.') {
    grid[cell] = 'x';
    *end++ = cell;
  }
  return end;
}

// Plays one turn, and says whether the player may still move.
static int take_turn(struct player *p, char *grid, unsigned line) {
  unsigned *next = p->next, *end = p->end;
  for (long step = 0; step < p->speed && next != end; step++) {
    for (unsigned *level = end; next != level; next++) {
      unsigned cell = *next;
      end = claim(grid, cell - line, end);
      end = claim(grid, cell - 1, end);
      end = claim(grid, cell + 1, end);
      end = claim(grid, cell + line, end);
    }
  }
  p->next = next;
  p->end = end;
  return next != end;
}

int main(void) {
  struct player players[9];
  size_t rows, cols, count;
  if (scanf("%zu %zu %zu", &rows, &cols, &count) != 3) return 1;
  for (size_t i = 0; i < count; i++) {
    if (scanf("%ld\n", &players[i].speed) != 1) return 1;
    players[i].cells = players[i].next = players[i].end = malloc(rows * cols * sizeof(unsigned));
  }

  // The line feeds wall the sides in, and a row of zeros each the top and the bottom.
  size_t line = cols + 1;
  char *grid = calloc(rows + 2, line);
  if (fread(grid + line, line, rows, stdin) != rows) return 1;
  for (size_t cell = line; cell < (rows + 1) * line; cell++) {
    if (grid[cell] >= '1') *players[grid[cell] - '1'].end++ = cell;
  }

  for (int playing = 1; playing;) {
    playing = 0;
    for (size_t i = 0; i < count; i++) playing |= take_turn(&players[i], grid, line);
  }
  for (size_t i = 0; i < count; i++) printf(i ? " %td" : "%td", players[i].end - players[i].cells);
  putchar('\n');
}

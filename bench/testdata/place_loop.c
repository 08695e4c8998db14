/* The measure of a map sweep: a queue BFS on a flat byte grid, once for each place of player 2.
   It reads a board on which player 2 has no castle, and prints "x y" and the territories for each
   open cell whose x and y are multiples of its argument. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct player {
  long speed, castles, next, claimed;
  int *cells;
};

static inline int *claim(unsigned char *open, int cell, int *end) {
  if (open[cell]) open[cell] = 0, *end++ = cell;
  return end;
}

/* Returns whether the player can still move. */
static int turn(struct player *p, unsigned char *open, int stride) {
  int *next = p->cells + p->next, *end = p->cells + p->claimed;
  for (long step = 0; step < p->speed && next < end; step++)
    for (int *level = end; next < level; next++) {
      int cell = *next;
      end = claim(open, cell - stride, end);
      end = claim(open, cell - 1, end);
      end = claim(open, cell + 1, end);
      end = claim(open, cell + stride, end);
    }
  p->next = next - p->cells, p->claimed = end - p->cells;
  return next < end;
}

int main(int argc, char **argv) {
  int rows, cols, count;
  struct player players[9] = {0};
  if (argc < 2 || scanf("%d %d %d", &rows, &cols, &count) != 3) return 1;
  int step = atoi(argv[1]), stride = cols + 1, size = (rows + 2) * stride;
  for (int i = 0; i < count; i++) {
    if (scanf("%ld", &players[i].speed) != 1) return 1;
    players[i].cells = malloc(sizeof(int) * size);
  }
  unsigned char *start = calloc(size, 1), *open = malloc(size);
  for (int i = 0; i < rows * cols; i++) {
    char c;
    int cell = (i / cols + 1) * stride + i % cols;
    if (scanf(" %c", &c) != 1) return 1;
    start[cell] = c == '.';
    if (c >= '1') players[c - '1'].cells[players[c - '1'].castles++] = cell;
  }
  players[1].castles = 1;
  for (int y = 0; y < rows; y += step)
    for (int x = 0; x < cols; x += step) {
      int cell = (y + 1) * stride + x;
      if (!start[cell]) continue;
      memcpy(open, start, size);
      open[cell] = 0, players[1].cells[0] = cell;
      for (int i = 0; i < count; i++) players[i].next = 0, players[i].claimed = players[i].castles;
      for (int moving = 1; moving;) {
        moving = 0;
        for (int i = 0; i < count; i++) moving |= turn(&players[i], open, stride);
      }
      printf("%d %d", x, y);
      for (int i = 0; i < count; i++) printf(" %ld", players[i].claimed);
      printf("\n");
    }
}

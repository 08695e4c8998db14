#!/usr/bin/env python3
"""Territory expansion in which a step may also be diagonal.

It reads one board, written as for Baekjoon 16920, and prints each player's territory.
docs/own-solver.md shows how to run it on Cairn's workers.
"""

import sys

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def read_board(text):
    """Returns the players' speeds, and the rows as lists of cells."""
    words = text.split()
    rows, cols, players = map(int, words[:3])
    speeds = [int(word) for word in words[3 : 3 + players]]
    grid = [list(row) for row in words[3 + players :]]
    if len(grid) != rows or any(len(row) != cols for row in grid):
        raise ValueError(f"expected {rows} rows of {cols} cells")
    return speeds, grid


def expand(grid, frontier):
    """Claims the empty neighbours of some cells for their owner, and returns them."""
    claimed = []
    for row, col in frontier:
        for down, right in STEPS:
            y, x = row + down, col + right
            if 0 <= y < len(grid) and 0 <= x < len(grid[y]) and grid[y][x] == ".":
                grid[y][x] = grid[row][col]
                claimed.append((y, x))
    return claimed


def territories(speeds, grid):
    """Plays the game to its end, and returns how many cells each player holds."""
    marks = [str(player + 1) for player in range(len(speeds))]
    frontiers = [
        [(y, x) for y, row in enumerate(grid) for x, cell in enumerate(row) if cell == mark] for mark in marks
    ]
    while any(frontiers):
        for player, speed in enumerate(speeds):
            for _ in range(speed):
                frontiers[player] = expand(grid, frontiers[player])
                if not frontiers[player]:
                    break
    return [sum(row.count(mark) for row in grid) for mark in marks]


try:
    board = read_board(sys.stdin.read())
except ValueError as error:
    # This exits with status 1, so Cairn fails the job and shows the message.
    sys.exit(f"not a board: {error}")
print(*territories(*board))

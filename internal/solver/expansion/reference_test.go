package expansion

import "bytes"

// reference plays by the letter of the rules, with no frontier: each step of
// each turn looks at every cell. It also returns the round in which each cell
// was claimed, and the final grid.
func reference(speeds []int64, start [][]byte) (result Result, claimedIn map[[2]int]int64, grid [][]byte) {
	for _, row := range start {
		grid = append(grid, bytes.Clone(row))
	}
	claimedIn = map[[2]int]int64{}
	for round, moved := int64(1), true; moved; round++ {
		moved = false
		for i, speed := range speeds {
			digit := byte('1' + i)
			for range speed {
				reached := emptyCellsBeside(grid, digit)
				if len(reached) == 0 {
					break
				}
				for _, at := range reached {
					grid[at[0]][at[1]] = digit
					claimedIn[at] = round
					moved = true
				}
			}
		}
	}
	all := bytes.Join(grid, nil)
	for i := range speeds {
		result.Territories = append(result.Territories, int64(bytes.Count(all, []byte{byte('1' + i)})))
	}
	result.Unclaimed = int64(bytes.Count(all, []byte(".")))
	return result, claimedIn, grid
}

func emptyCellsBeside(grid [][]byte, digit byte) (cells [][2]int) {
	holds := func(r, c int) bool {
		return r >= 0 && r < len(grid) && c >= 0 && c < len(grid[r]) && grid[r][c] == digit
	}
	for r, row := range grid {
		for c, cell := range row {
			if cell == '.' && (holds(r-1, c) || holds(r+1, c) || holds(r, c-1) || holds(r, c+1)) {
				cells = append(cells, [2]int{r, c})
			}
		}
	}
	return cells
}

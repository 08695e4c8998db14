package store

import (
	"strconv"
	"strings"
)

// An entry in an index of names costs a tenth of all that an item does. So items in a row that have
// one folder, or that are the numbered games of one file, make a run, and only the first has an entry.

// longestRun bounds how many items one entry stands for.
const longestRun = 1000

// follower reports whether a name may be so many places behind the first of a run.
type follower func(name string, behind int) bool

// runLengths returns the length of its run for the first item of each, and zero for the others.
func runLengths(items []NewItem, followersOf func(first string) follower) []int64 {
	lengths := make([]int64, len(items))
	for first, n := 0, 0; first < len(items); first += n {
		n = 1
		if follows := followersOf(items[first].Name); follows != nil {
			for n < min(longestRun, len(items)-first) && follows(items[first+n].Name, n) {
				n++
			}
		}
		lengths[first] = int64(n)
	}
	return lengths
}

func restOfFolder(first string) follower {
	folder, _ := splitName(first)
	if folder == "" {
		return nil
	}
	return func(name string, _ int) bool {
		its, _ := splitName(name)
		return its == folder
	}
}

// laterGames lets a run start only at a file's first game and at each hundredth, so that a game's name tells which entry is its own.
func laterGames(first string) follower {
	if first == "" {
		return nil
	}
	file, start := first, 1
	if its, number, isGame := cutGameNumber(first); isGame {
		if n, _ := strconv.Atoi(number); n > 0 && firstOfRun(its, strconv.Itoa(n)) == first {
			file, start = its, n
		}
	}
	return func(name string, behind int) bool {
		number, isGame := strings.CutPrefix(name, file+"#")
		return isGame && number == strconv.Itoa(start+behind) && !strings.HasSuffix(number, "00")
	}
}

// firstOfRun returns the name that starts the run of a file's game, if that is in one.
func firstOfRun(file, number string) string {
	if len(number) <= len("99") {
		return file
	}
	return file + "#" + number[:len(number)-len("00")] + "00"
}

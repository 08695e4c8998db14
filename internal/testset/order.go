package testset

import (
	"cmp"
	"strings"
)

// compareNatural orders names with their numbers by value: 2 before 10.
func compareNatural(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		m, n := digits(x), digits(y)
		if m == 0 || n == 0 {
			m, n = min(len(x), 1), min(len(y), 1)
			if order := strings.Compare(x[:m], y[:n]); order != 0 {
				return order
			}
		} else {
			p := strings.TrimLeft(x[:m], "0")
			q := strings.TrimLeft(y[:n], "0")
			if order := cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q)); order != 0 {
				return order
			}
		}
		x, y = x[m:], y[n:]
	}
	return strings.Compare(a, b)
}

// comparePaths orders paths part by part, as a walk through their folders would meet them.
func comparePaths(a, b string) int {
	for a != "" && b != "" {
		partOfA, restOfA, _ := strings.Cut(a, "/")
		partOfB, restOfB, _ := strings.Cut(b, "/")
		if partOfA != partOfB {
			return compareNatural(partOfA, partOfB)
		}
		a, b = restOfA, restOfB
	}
	return cmp.Compare(len(a), len(b))
}

// digits returns how many digits text starts with.
func digits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

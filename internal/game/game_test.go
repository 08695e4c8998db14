package game

import (
	"errors"
	"strings"
	"testing"
)

func TestAStoredTextIsReadStrictly(t *testing.T) {
	for name, texts := range map[string][]string{
		"stones": {
			"", "\n", "5", "05\n", "+5\n", "-5\n", "5\n6\n", "5,6\n", "5 \n", "1e3\n",
			"5 moves=1,3\n", "5 moves=3,1\n", "5 moves=1,1,4\n", "5 moves=0\n",
			"5 moves=\n", "5 moves=any\n", "5 misere moves=2\n", "5 moves=2 twice\n",
			"1000000000000000001\n", "heaps=3,5 moves=1,2\n", "1..9\n", "1 1 1\n1\n1\n",
		},
		"heaps": {
			"", "5\n", "heaps=\n", "heaps=5,3\n", "heaps=03\n", "heaps=3 misere\n", "heaps=3 moves=1..2\n",
			"heaps=3", "heaps=1000000000000000001\n",
		},
		"range": {"", "5\n", "1,5\n", "5..1\n", "1..2..3\n", "1..5 moves=any\n", "1..5 moves=1,3\n", "..5\n"},
		"expansion": {
			"", "5\n", "1 1 1\n1\n1", "1 1 1\n1\n1\n\n", "1 1 1\n1\n.\n", "1 2 1\n1\n12\n", "1 2 1\n1\n1x\n",
			"2 1 1\n1\n1\n", "1 1 1\n0\n1\n", "1 1 1\n1 1\n1\n", "1 1 1 torus\n1\n1\n",
			"1 1 1\r\n1\r\n1\r\n", "1 2 1\n1\n1 .\n", "01 1 1\n1\n1\n",
		},
	} {
		for _, text := range texts {
			g, err := All.Named(name).NewSolver(1 << 20).Read(strings.NewReader(text))
			if !errors.Is(err, ErrNotCanonical) {
				t.Errorf("%s took %q for %+v, %v", name, text, g, err)
			}
		}
	}
}

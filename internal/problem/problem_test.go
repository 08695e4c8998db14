package problem_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"cairn/internal/input"
	"cairn/internal/problem"
	h "cairn/test/harness"
)

// readGames returns the canonical text of each game in a file, or its fault.
func readGames(t *testing.T, p *problem.Problem, file string) (texts []string) {
	t.Helper()
	reader := input.NewReader(strings.NewReader(file), input.Options{Layout: p.Games})
	var canonical input.Canonical
	for {
		entry, err := reader.Next(&canonical)
		if errors.Is(err, io.EOF) {
			return texts
		}
		h.Check(t, err)
		if entry.Err != nil {
			texts = append(texts, entry.Err.Error())
		} else {
			texts = append(texts, strings.TrimSpace(string(canonical.Finish(entry.Game).Tail)))
		}
	}
}

const powersOfFour = "1,4,16,64,256,1024,4096,16384,65536,262144,1048576,4194304,16777216,67108864,268435456," +
	"1073741824,4294967296,17179869184,68719476736,274877906944"

// examples has a valid input for each problem, with its games and its answer.
var examples = []struct{ id, file, games, answer string }{
	{"16920", "1 4 2\n2 1\n1..2\n", "1 4 2\n2 1\n1..2", "3 1"},
	{"CF1105D", "2 2 1\n7\n1#\n#.\n", "2 2 1\n7\n1#\n#.", "1"},
	{"9655", "7\n", "7", "SK"},
	{"9656", "7\n", "7 misere", "CY"},
	{"9657", "7\n", "7 moves=1,3,4", "CY"},
	{"9658", "7\n", "7 moves=1,3,4 misere", "SK"},
	{"9659", "1000000000000\n", "1000000000000", "CY"},
	{"9660", "1000000000000\n", "1000000000000 moves=1,3,4", "SK"},
	{"9661", "999999999997\n", "999999999997 moves=" + powersOfFour, "CY"},
	{"9662", "10\n1\n2\n", "1..10 moves=2", "5"},
	{"11868", "3\n3 1 2\n", "heaps=1,2,3 moves=any", "cubelover"},
	{"11694", "2\n1 1\n", "heaps=1,1 moves=any misere", "koosaga"},
	{"atcoder-dp-k", "2 5\n2 3\n", "5 moves=2,3", "Second"},
	{"cses1730", "2\n1\n4\n2\n6 6\n", "heaps=4 moves=any|heaps=6,6 moves=any", "first\nsecond"},
	{"cses1098", "1\n2\n5 1\n", "heaps=1,5 moves=1,2,3", "second"},
	{"kattis-bachetsgame", "3 3 2 1 2\n1 2 9 1\n", "3 moves=1,2|1 moves=1,9", "Ollie wins\nStan wins"},
	{
		"poj2960", "2 3 1\n2\n1 0\n2 2 1\n1 2\n1\n1 2\n0\n",
		"heaps=0|heaps=1,2|heaps=2 moves=2", "LW\nW",
	},
	{"hackerrank-game-of-stones", "2\n8\n9\n", "8 moves=2,3,5|9 moves=2,3,5", "Second\nFirst"},
}

func TestEachProblemIsReadHoweverItsFileWasSaved(t *testing.T) {
	if len(examples) != len(problem.All) {
		t.Fatal("a problem has no example")
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, e := range examples {
		p := h.Must(problem.Find(e.id))(t)
		h.Check(t, p.Validate(strings.NewReader(e.file)))
		untidy := []string{
			strings.TrimSpace(e.file),
			strings.ReplaceAll(e.file, "\n", "\r\n"),
			strings.ReplaceAll(e.file, "\n", " \n"),
			strings.ReplaceAll(e.file, "\n", "\n\n"),
			strings.ReplaceAll(e.file, "\n", "\t"),
			" " + e.file,
			"\uFEFF" + e.file,
			"Input\n" + e.file,
			h.Must(utf16.String(e.file))(t),
		}
		for _, file := range append(untidy, e.file) {
			if games := strings.Join(readGames(t, p, file), "|"); games != e.games {
				t.Errorf("%s reads %q as %q, want %q", e.id, file, games, e.games)
			}
			test := h.Must(p.Read(t.Context(), "", strings.NewReader(file)))(t)
			if string(test.Input) != e.file || string(test.Answer) != e.answer+"\n" {
				t.Errorf("%s makes %q the test %q, with the answer %q", e.id, file, test.Input, test.Answer)
			}
		}
		for _, file := range untidy {
			if p.Validate(strings.NewReader(file)) == nil {
				t.Errorf("%s takes %q as exact", e.id, file)
			}
		}
	}
}

func TestAFileInTheWrongLayoutGetsItsLineAndWhatIsExpected(t *testing.T) {
	for _, c := range []struct {
		id, file string
		answered int // games before the fault
		fault    string
	}{
		{"9655", "", 0, "1:1: the file ends where the heap should be; boj9655 expects a line with the heap"},
		{"9655", "5\n6\n", 0, "2:1: the file should end before this"},
		{"9655", "5 moves=1,2\n", 0, "1:3: the file should end"},
		{"9655", `{"stones":5}`, 0, "1:1: unexpected character '{'"},
		{"9662", "0\n1\n1\n", 0, "1:1: the last heap is 0"},
		{"11868", "3\n1 2\n", 0, "2:3: the file ends after this number, but a heap should follow"},
		{"11868", "3 3 2\n1 1\n1..\n", 0, "1:3: the line has too many numbers"},
		{"11868", "200001\n", 0, "1:1: the number of heaps is 200001, over the limit of 200,000"},
		{"cses1730", "3\n1\n4\n", 1, "4:1: the file ends where the number of heaps should be"},
		{"kattis-bachetsgame", "5 1 1\n5 3 1 2\n6 2 1 2\n", 1, "2:1: the line has too few numbers"},
		{"poj2960", "1 2\n1\n1 5\n", 1, "4:1: the file ends where the closing 0 should be"},
		{"poj2960", "1 2\n1\n1 5\n0\n7\n", 1, "5:1: the file should end"},
		{"16920", "5\n", 0, "1:2: the header has 1 number"},
		{"16920", "1 1 1\n1\n1\n1 1 1\n1\n1\n", 0, "4:1: the file should end"},
	} {
		p := h.Must(problem.Find(c.id))(t)
		got := readGames(t, p, c.file)
		last := got[len(got)-1]
		if len(got) != c.answered+1 || !strings.HasPrefix(last, c.fault) || !strings.Contains(last, p.ID+" expects ") {
			t.Errorf("%s reads %q as %q, want %q", c.id, c.file, got, c.fault)
		}
	}
}

func TestOnlyValidatingHoldsAFileToTheLimits(t *testing.T) {
	for _, c := range []struct{ id, file, fault string }{
		{"9655", "1001\n", "1:1: the heap is 1001, over the limit of 1,000"},
		{"9655", "0\n", "1:1: the heap is 0, but must be at least 1"},
		{"9655", "05\n", "1:1: the heap starts with a needless 0"},
		{"9661", "1000000000000000000\n", "1:1: the heap is over the limit of 1,000,000,000,000"},
		{"9662", "9\n2\n3 3\n", "3:3: the move 3 follows 3"},
		{"9662", "9\n1\n23\n", "3:1: a move is 23, over the limit of 22"},
		{"11868", "2\n1  2\n", "2:3: expected a heap, but found a space"},
		{"11868", "2\n1\n2\n", "2:2: expected a space and a heap, but found a line end; boj11868 expects"},
		{"atcoder-dp-k", "2 3\n1 4\n", "2:3: the move 4 is larger than the heap of 3"},
		{"kattis-bachetsgame", "9 2 2 3\n", "1:7: 1 is not among the moves"},
		{"kattis-bachetsgame", strings.Repeat("1 1 1\n", 101), "101:1: this case is over the limit of 100 cases"},
		{"cses1730", "2\n1\n1\n200000\n" + strings.Repeat("1 ", 200_000), "4:1: this makes 200,001 heaps in all"},
		{"16920", "1 1001 1\n1\n" + strings.Repeat("1", 1001), "1:3: the number of columns is 1001"},
		{"16920", "1 2 1\n1\n1 .\n", "3:2: expected cell 2 of 2"},
	} {
		p := h.Must(problem.Find(c.id))(t)
		if err := p.Validate(strings.NewReader(c.file)); !strings.HasPrefix(fmt.Sprint(err), c.fault) {
			t.Errorf("%s says of %.40q: %v; want %s", c.id, c.file, err, c.fault)
		}
		h.Must(p.Read(t.Context(), "", strings.NewReader(c.file)))(t)
	}
}

func TestTheSeedAndTheCountDecideASet(t *testing.T) {
	t.Parallel()
	p := h.Must(problem.Find("9655"))(t)
	if !reflect.DeepEqual(p.Generate(50, 1), p.Generate(50, 1)) ||
		reflect.DeepEqual(p.Generate(50, 1), p.Generate(50, 2)) {
		t.Error("the seed does not decide the set")
	}
	for _, count := range []int{1, 2, 1100} { // The last is more than the problem has inputs.
		tests := p.Generate(count, 1)
		if len(tests) != count || count > 1 && string(tests[count-1].Input) != "1000\n" {
			t.Errorf("a set of %d has %d tests, and ends with %q", count, len(tests), tests[len(tests)-1].Input)
		}
	}
}

// A file that is exact is one that Cairn would write itself. So after any damage, the two readers must agree.
func TestValidatingAndReadingAgreeOnDamagedFiles(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 1))
	for _, p := range problem.All {
		left := 100
		for test := range p.SmallTests(1) {
			h.Check(t, p.Validate(bytes.NewReader(test.Input)))
			at := r.IntN(len(test.Input))
			noise := []string{"", " ", "\n", "0", "1", "9", ".", "-", "\r", "\xff"}[r.IntN(10)]
			damaged := slices.Concat(test.Input[:at], []byte(noise), test.Input[at+r.IntN(2):])
			if len(readGames(t, p, string(damaged))) == 0 {
				t.Fatalf("%s finds neither a game nor a fault in %q", p.ID, damaged)
			}
			if p.Validate(bytes.NewReader(damaged)) == nil {
				read := h.Must(p.Read(t.Context(), "", bytes.NewReader(damaged)))(t)
				if !bytes.Equal(read.Input, damaged) {
					t.Fatalf("%s takes %q as exact, but would write %q", p.ID, damaged, read.Input)
				}
			}
			if left--; left == 0 {
				break
			}
		}
	}
}

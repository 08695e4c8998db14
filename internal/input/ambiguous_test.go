package input

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
)

var (
	counted   = Options{Counted: new(true)}
	uncounted = Options{Counted: new(false)}
)

// expect reads a text, and compares its entries with canonical texts. It returns the message of the first fault.
func expect(t *testing.T, content string, options Options, want ...string) string {
	t.Helper()
	entries := readAll(t, strings.NewReader(content), options)
	if got := texts(entries); !slices.Equal(got, want) {
		t.Errorf("%q: got %q, want %q", content, got, want)
	}
	for _, e := range entries {
		if e.err != nil {
			return e.err.Error()
		}
	}
	return ""
}

func mentions(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("%q lacks %q", message, part)
		}
	}
}

func TestAFirstNumberThatCouldBeACountNeedsAFlag(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 28))
	for range 300 {
		var games []string
		for range 1 + random.IntN(6) {
			games = append(games, fmt.Sprint(2+random.IntN(50), []string{"\n", " misere\n"}[random.IntN(2)]))
		}
		first := 1 + random.IntN(7)
		all := append([]string{fmt.Sprintln(first)}, games...)
		content := strings.Join(all, "")

		expect(t, content, uncounted, all...)
		if first == len(games) {
			expect(t, content, counted, games...)
			message := expect(t, content, Options{}, append(all, "bad")...)
			mentions(t, message, "1:1: ", "--counted", "--no-counted", "?counted=true", "?counted=false")
		} else {
			expect(t, content, counted, append(games, "bad")...)
			expect(t, content, Options{}, all...)
		}
	}
	mentions(t, expect(t, "Input\n1\n8\n", Options{}, "1\n", "8\n", "bad"), "2:1: ")
	expect(t, "1\n"+board, uncounted, board)
}

func TestLoneNumbersInAJudgesLayoutAreAmbiguous(t *testing.T) {
	message := expect(t, "40\n1\n3\n", Options{}, "40\n", "1\n", "3\n", "bad")
	mentions(t, message, "three heaps", "--no-counted", "--problem 9662", "1..40 moves=3")
	expect(t, "40\n1\n3\n", uncounted, "40\n", "1\n", "3\n")

	message = expect(t, "2\n1\n70\n1\n9\n", Options{}, "2\n", "1\n", "70\n", "1\n", "9\n", "bad")
	mentions(t, message, "CSES 1730", "--no-counted", "--problem")

	for _, heaps := range []string{"40\n1\n23\n", "40\n2\n3\n", "40\n1\n3\n4\n", "40\n1\n3 misere\n", "40\n1\n"} {
		expect(t, heaps, Options{}, slices.Collect(strings.Lines(heaps))...)
	}
}

func TestOtherJudgesStoneFilesAreNamed(t *testing.T) {
	for content, judge := range map[string]string{
		"5\n3 1 4 1 6\n":                      "Baekjoon 11868",
		"3\n7 8 9\n":                          "Baekjoon 11868",
		"2\n7 8\n":                            "Baekjoon 11868",
		"5\n1 1 1 1 1\n":                      "Baekjoon 11868",
		"50\n3\n1 4 6\n":                      "Baekjoon 9662",
		"Input\r\n50\r\n2\r\n1 4\r\n":         "Baekjoon 9662",
		"2\n3\n1 4 6\n2\n8 8\n":               "CSES 1730",
		"1\n2\n8 8\n":                         "CSES 1730",
		"3 70\n2 5 6\n":                       "AtCoder DP K",
		"1 70\n2\n":                           "AtCoder DP K",
		"30 2 1 4\n31 3 6 1 4\n":              "Bachet",
		"9 1 1\n":                             "Bachet",
		"2 3 4\n2\n2 6 9\n3 1 2 8\n0\n":       "POJ 2960",
		"1 3\n1\n1 6\n0\n":                    "POJ 2960",
		strings.Repeat("900000 2 1 7\n", 100): "Bachet",
	} {
		entries := readAll(t, strings.NewReader(content), Options{})
		firstFault := slices.IndexFunc(entries, func(e entry) bool { return e.err != nil })
		if firstFault != len(entries)-1 {
			t.Errorf("%q: got %q, want one fault at the end", content, texts(entries))
			continue
		}
		mentions(t, entries[firstFault].err.Message, "stone games", judge, "--problem")
	}
	mentions(t, expect(t, "5\n2\n3 4\n7\n", uncounted, "5\n", "2\n", "bad", "7\n"), "a second number")
	mentions(t, expect(t, "2\n2\n3 4\n2\n5 5\n", counted, "2\n", "bad"), "the rest of the file was not read")
}

func TestCommasGroupOnlyWhereNoListCouldBeMeant(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 28))
	for range 500 {
		heap := 1000 + random.Int64N(1<<(10+random.IntN(49)))
		written := humanize.Comma(heap)
		plain := strconv.FormatInt(heap, 10)

		expect(t, `"`+written+`";misere`, Options{}, plain+" misere\n")
		expect(t, `{"stones":"`+written+`"}`, Options{}, plain+"\n")
		isList := readAll(t, strings.NewReader("heaps="+written), Options{})[0].err == nil
		if isList {
			mentions(t, expect(t, written+"\n5\n", Options{}, "bad", "5\n"), "1:1: ", "heaps="+written)
			mentions(t, expect(t, "1.."+written, Options{}, "bad"), "1:4: ", strings.ReplaceAll(written, ",", "_"))
		} else {
			expect(t, written+"\n5\n", Options{}, plain+"\n", "5\n")
			expect(t, "1.."+written, Options{}, "1.."+plain+"\n")
		}
	}
	expect(t, `"1,500..2,500"`, Options{}, "1500..2500\n")
	expect(t, `"100,200 moves=1,2"`, Options{}, "bad")
	expect(t, `100,200,"misere"`, Options{}, "bad")
	expect(t, "7 moves=1,200", Options{}, "7 moves=1,200\n")
	mentions(t, expect(t, "7 moves=1,050", Options{}, "bad"), "1:11: ", "commas always separate")

	cells := "1" + strings.Repeat(".", 99)
	expect(t, "1,100,1,5,"+cells, Options{}, "1 100 1\n5\n"+cells+"\n")
}

func TestAFirstLineThatMayBeARuleOrAGameIsNoTitle(t *testing.T) {
	for reason, lines := range map[string][]string{
		"one word":   {"x5", "l0", "Test1", `"x5";;`, "x５", "예제1", "O5,,"},
		"is missing": {"NaN", "n/a", `"NULL",,`, "Infinity"},
		"several numbers": {
			"Heaps 3 5 7", "subtract 1 or 2", "S 1,3,4", "x 1/3/4", "Set 1..3", "Round 2 of 3, 2026-03-04", "돌 1, 3개",
			"Heap 4 marbles 12",
		},
		"the word": {
			"take 1 3 4", "Taking two", "last one taken", "Removes", "Removal game", "one MOVE", "Last stone wins",
			"Who won?", "the loser", "Last loses", "Losing", "Misère", "mise\u0300re play", "mis\xe8re", "Take-away",
		},
	} {
		for _, line := range lines {
			mentions(t, expect(t, line+"\n6\n8\n", Options{}, "bad", "6\n", "8\n"), "1:1: ", "may be a title", reason)
			expect(t, line, Options{}, "bad")
			expect(t, line+"\n1\n"+board, Options{}, "bad", board)
			expect(t, line+"\n1\n8\n", counted, "bad", "8\n")
		}
	}
	for _, title := range []string{
		"Input", "Sample Input 2", "예제 입력 1", "Test 1.2", "Winter contest", "Windows movies", "Closed mistakes",
		"Exported 2026-03-04", "Set 2, 2026-03-04T09:30:00Z", "Heaps of 4/3/2026 9:30", "Set 2 of 04.03.26",
		"Class of March 4, 2026", "Made 4 Mar 2026", "시험 2026년 3월 4일", "Report 2026-03",
	} {
		expect(t, title+"\n6\n8\n", Options{}, "6\n", "8\n")
	}
}

func TestABareNumberIsRefusedWhereLineEndsMayHaveBeenStripped(t *testing.T) {
	upload := func(content, ifOneLine string) error {
		file := File{Content: strings.NewReader(content), IfOneLine: ifOneLine}
		u := Upload{Files: func(yield func(File, error) bool) { yield(file, nil) }}
		return u.Each(t.Context(), func([]byte) error { return nil }, func(game.Entry) error { return nil })
	}
	for content, refused := range map[string]bool{
		"479": true, "07": true, " 479 ": true, "\uFEFF479": true, strings.Repeat("479", 50): true,
		"4": false, "479\n": false, "479\r": false, "4\n79": false, "479 misere": false, "1e12": false,
		`{"stones":479}`: false,
	} {
		if err := upload(content, "; a hint"); (err != nil) != refused {
			t.Errorf("%q: got %v", content, err)
		} else if refused {
			mentions(t, err.Error(), "--data-binary", "text/plain")
		}
		if err := upload(content, ""); err != nil {
			t.Errorf("%q under another type: got %v", content, err)
		}
	}
}

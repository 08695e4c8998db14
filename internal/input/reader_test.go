package input

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"cairn/internal/game"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
)

const (
	board = "3 3 2\n1 1\n1..\n.#.\n..2\n"
	other = "1 2 1\n7\n1.\n"
)

// entry is what a test sees of a game: its canonical text, or its fault.
type entry struct {
	name, text string
	err        *Error
}

func readAll(t testing.TB, content io.Reader, options Options) (entries []entry) {
	t.Helper()
	var text []byte
	canonical := Canonical{Spill: func(piece []byte) { text = append(text, piece...) }}
	r := NewReader(content, options)
	for {
		text = nil
		g, err := r.Next(&canonical)
		if errors.Is(err, io.EOF) {
			return entries
		} else if err != nil {
			t.Fatal(err)
		}
		e := entry{name: g.Name, err: g.Err}
		if g.Err == nil {
			end := canonical.Finish(g.Game)
			e.text = string(text) + string(end.Tail)
			if end.Hash != sha256.Sum256([]byte(e.text)) || end.Size != int64(len(e.text)) {
				t.Fatalf("the hash or size of %q is wrong", e.text)
			}
			stored, err := g.Game.Type().NewSolver(1 << 30).Read(strings.NewReader(e.text))
			if err != nil || !cmp.Equal(stored, g.Game) {
				t.Fatalf("a worker reads %q as %+v, %v", e.text, stored, err)
			}
		}
		entries = append(entries, e)
	}
}

// texts lists each game's canonical text, with "bad" for a broken one.
func texts(entries []entry) (list []string) {
	for _, e := range entries {
		if e.err != nil {
			e.text = "bad"
		}
		list = append(list, e.text)
	}
	return list
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func legacyKorean(text string) string {
	encoded, _ := korean.EUCKR.NewEncoder().String(text)
	return encoded
}

// spellings maps a canonical text to other ways of writing the same game.
var spellings = map[string][]string{
	board: {
		board,
		strings.ReplaceAll(board, "\n", "\r\n"),
		strings.ReplaceAll(board, "\n", "\r"),
		strings.TrimSpace(board),
		"\n\n" + strings.ReplaceAll(board, "\n", "  \n\n\t"),
		strings.ReplaceAll(board, " ", "\t"),
		strings.ReplaceAll(board, " ", "\u00a0"),
		board + "\x1a",
		strings.TrimSpace(board) + "\x1a",
		board + "\x1a\r\n",
		"\uFEFF" + board,
		utf16(board, unicode.LittleEndian),
		utf16("예제 입력 1\r\n"+board, unicode.BigEndian),
		"３\u3000３ ２\n１ １\n１..\n.#.\n..２\n",
		"3 3 2\n1 1\n1 . .\n. # .\n. . 2\n",
		"3,3,2\n1,1,\n1,.,.\n.,#,.\n.,.,2\n,,\n",
		"3;3;2\r\n1;1;\r\n1;.;.\r\n.;#;.\r\n.;.;2\r\n;;\r\n",
		"sep=;\n3;3;2\n1;1\n1..;;\n.#.;;\n..2;;\n",
		"3;3;2;1;1;1;.;.;.;#;.;.;.;2",
		`"Input","",""` + "\n" + `"3","3","2"` + "\n" + `"1","1",""` + "\n" +
			`"1",".","."` + "\n" + `".","#","."` + "\n" + `".",".","2"` + "\n" + `"","",""`,
		"\"3 3 2\"\n\"1 1\"\n\"1..\"\n\".#.\"\n\"..2\"\n",
		"3\t3\t2\n1\t1\n1\t\".\"\t\".\"\n\".\"\t\"#\"\t\".\"\n\".\"\t\".\"\t2\n",
		"03 003 02\n01, 1\n1..\n.#.\n..2\n",
		"3 3 2 1 1 1.. .#. ..2",
		"3 3 2 1 1 1 . . . # . . . 2\n",
		"3,3,2,1,1,1...#...2,",
		"예제 입력 1\n" + board,
		legacyKorean("예제 입력 1\n") + board,
		"\nInput:\n\n1\n" + board,
		"1\n" + board,
		`{"game":"expansion","speeds":[1,1],"grid":["1..",".#.","..2"]}`,
		`[{"GAME":"Expansion","Speeds":["1",1.0],"grid":"1..\r\n.#.\n..2\n"}]`,
		"{\r\n  \"speeds\": [\r\n\t1,\u00a0１\r\n  ],\r\n" +
			"  \"grid\": [\"1 . .\", \". # .\", \". . 2\"], \"name\": null\r\n}\r\n\x1a",
	},
	"1000000\n": {
		"1000000",
		"001000000",
		"1,000,000",
		"1_000_000",
		"1e6",
		"10E+5",
		"1000000,,",
		`"1,000,000";;`,
		"1000000 moves=3,1,3",
		"Input\n1,000,000\n",
		`{"stones":1e6}`,
		`{"stones":"1,000,000"}`,
		`{"stones":1000000.0,"misere":false}`,
		`{"stones":0.1e7,"moves":[3,"1"]}`,
	},
	"6 moves=1,3,4 misere\n": {
		"6 MISÈRE Moves=4,3,1",
		"6,moves=1,3,4,misere",
		`6;"moves=1,3,4";misere`,
		"6 moves = 1, 3, 04 mise\u0300re",
		"6 moves=1,3,4, mis\xe8re",
		`{"stones":"6","moves":[4,1,3],"Misère":true}`,
	},
	"heaps=0,3,3,1000 moves=1,2,3,7\n": {
		"heaps=3,1000,0,3 moves=7,1..3",
		"Heaps = 1_000, 3, 3, 0, moves = 1..2,2..3,7",
		"heaps=1e3,3,3,0,moves=1,2,3,7,,",
		"Games\nheaps=0,3,3,1000\tmoves=1,2,3,7",
		`{"heaps":[3,"1,000",0,3.0],"moves":"1..3,7"}`,
		`{"game":"heaps","heaps":[0,3,3,1000],"moves":["1..3",7],"misere":false}`,
	},
	"heaps=7\n": {"heaps=7 moves=3,1", `{"heaps":[7]}`},
	"heaps=1,2 moves=any misere\n": {
		"heaps=2,1 misere moves=ANY",
		`{"heaps":[1,2],"moves":"any","misere":true}`,
		`{"heaps":["1","2"],"any_move":true,"misere":true}`,
	},
	"1..2\n": {"1..2", " 01 .. 2 ", `{"from":1,"to":"2"}`},
	"1000..1000000 moves=2 misere\n": {
		"1,000..1,000,000 moves=2..2 misère",
		"1e3..1_000_000,moves=2,misere",
		`{"game":"range","from":1e3,"to":1e6,"moves":[2],"misere":true}`,
	},
	"999999999999999999\n":     {`{"stones":999999999999999999}`, `{"stones":9.99999999999999999e17}`},
	"0\n":                      {"0", "0e99", `{"stones":0.0}`},
	"2 3 3\n1 1 1\n123\n123\n": {"2 3 3\n1 1 1\n1 2 3\n1 2 3\n", "2 3 3 1 1 1 123 123"},
}

func TestEverySpellingHasTheSameCanonicalText(t *testing.T) {
	for want, list := range spellings {
		for _, spelling := range list {
			got := readAll(t, iotest.OneByteReader(strings.NewReader(spelling)), Options{})
			if len(got) != 1 || got[0].text != want {
				t.Errorf("%q: got %+v, want %q", spelling, got, want)
			}
		}
	}
}

var refusals = []struct{ content, position, cause string }{
	{"2 7 1\n1\n1......\n........\n", "4:8", "row 2 is too long: it has 8 cells, but the board has 7 columns"},
	{"2 3 1\n1\n1..\n  ..\n", "4:5", "row 2 is too short"},
	{"3 3 1\n1\n1..\n...\n", "5:1", "too few rows: the header says 3, but the file ends after 2"},
	{"1 3 1\n1\n1..\n...\n", "4:1", "too many rows"},
	{"1 3 2\n1 1\n1.2\n1.2\n", "4:1", "too many rows"},
	{"1 3 2\n1 1\n1 . 2\n1 2 1\n", "4:1", "too many rows"},
	{"1 3 2\n1\n1.2\n", "2:2", "too few speeds: 1 for 2 players"},
	{"1 3 2\n1 1 1\n1.2\n", "2:5", "too many speeds"},
	{"1 3 2\n1..\n", "2:1", "too few speeds"},
	{"1 3 2\n1 0\n1.2\n", "2:3", "a speed is 0"},
	{"1 3 2\n1,,1\n1.2\n", "2:3", "empty field"},
	{"1 3 2\n1 1000000001\n1.2\n", "2:3", "limit of 1,000,000,000"},
	{"1 3 2\n1 1\n123\n", "3:3", "castle 3, but the board has only 2 players"},
	{"1 3 2\n1 1\n1..\n", "1:1", "player 2 has no castle"},
	{"1 3 2\n1 1\n1。2\n", "3:2", "U+3002"},
	{"1 3 2\n1 1\n102\n", "3:2", "U+0030"},
	{"1 3 2\n1 1\n1\xff2\n", "3:2", "0xFF"},
	{"2 3 2\n1 1\n1.2\n. . .\n", "4:1", "spaced unlike"},
	{"1 3 2\n1 1\n1. 2\n", "3:1", "only some"},
	{"3 3\n1 1\n1..\n...\n..2\n", "1:4", "the header has 2 numbers"},
	{"0 3 2\n1 1\n", "1:1", "the number of rows is 0"},
	{"1 1 10\n", "1:5", "limit of 9"},
	{"1 1000001 1\n", "1:3", "limit of 1,000,000"},
	{"1000000 1001 1\n1\n", "1:1", "--max-cells"},
	{"1 3 2 1 1\n1.2\n", "1:10", "wholly on one line"},
	{"2 2 1 1 1.. .", "1:9", "a row of 3 cells"},
	{"2 2 1 1 1. .. ..", "1:15", "too many cells"},
	{"-5", "1:1", "negative"},
	{"2.5", "1:2", "decimal point"},
	{"1.23457E+17", "1:2", "rounded"},
	{"5e-1", "1:1", "fraction"},
	{"1000000000000000001", "1:1", "limit of 1,000,000,000,000,000,000"},
	{"1e999999999999999999999", "1:1", "limit"},
	{"5 moves=1,0", "1:11", "a move is 0"},
	{"5 moves=", "1:9", "empty"},
	{"5 moves= misere", "1:9", "empty"},
	{"5 moves=1,,3", "1:11", "empty field"},
	{"5 moves=1 moves=2", "1:11", "twice"},
	{"5 moves=1,3 7", "1:13", "second number"},
	{"1,3", "1:3", "second number"},
	{"1,0000", "1:3", "second number"},
	{"3 4 5 moves=1,3,4", "1:3", "heaps=3,4,5"},
	{"3,4,5 misere", "1:3", "heaps=3,4,5"},
	{"heaps=3 4 5", "1:9", "heaps=3,4,5"},
	{"heaps=", "1:1", "the list of heaps is empty"},
	{"heaps= moves=1,2", "1:1", "the list of heaps is empty"},
	{`{"heaps":[]}`, "1:10", "the list of heaps is empty"},
	{"heaps=1,000", "1:9", "1_000"},
	{"heaps=1,,2", "1:9", "empty field"},
	{"heaps=1,-2", "1:9", "negative"},
	{"heaps=1..5", "1:8", "no range"},
	{"heaps=1000000000000000001", "1:7", "limit"},
	{"heaps=3,5 misere", "1:1", "no general theory"},
	{`{"heaps":[3],"moves":[1],"any_move":true}`, "1:37", "not both"},
	{"5 moves=any", "1:1", "heaps=3,5,7"},
	{"1..5 moves=any", "1:1", "heaps=3,5,7"},
	{"9..3", "1:1", "backwards; write 3..9"},
	{`{"from":9,"to":3}`, "1:9", "backwards"},
	{`{"from":9}`, "1:1", `"to" is missing`},
	{"1..", "1:4", "the last heap"},
	{"1..1e19", "1:4", "limit"},
	{"5 moves=5..1", "1:9", "backwards"},
	{"5 moves=0..3", "1:9", "a move is 0"},
	{"5 moves=1..10001", "1:9", "10,000 distinct moves"},
	{"5 misre", "1:3", `unknown word "misre"`},
	{"moves=1,3,4", "1:1", "U+006D"},
	{"Misere", "1:1", "may be a title or a rule"},
	{"1 3 2\n1;;1\n1.2\n", "2:3", "empty field before this semicolon"},
	{"1 3 2\n1 1\n\"1\",\"\",\"2\"\n", "3:7", "empty field"},
	{"1 3 2\n1 1\n\"1.2\n", "3:1", "U+0022"},
	{"1 3 2\n1 1\n\"1\";\"x\";\"2\"\n", "3:6", "U+0078"},
	{"heaps=100;200", "1:11", "second number"},
	{`"100","200"`, "1:8", "second number"},
	{"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n@@T\r\n", "1:1", "cairn sweep map"},
	{"1..\n...\n..2\n", "1:1", "a grid with no header"},
	{"1..2\n....\n#..#\n", "1:1", "a grid with no header"},
	{"Input\n#.#\n1.2\n111\n", "2:1", "a grid with no header"},
	{"1,.,.\n.,#,.\n.,.,2\n", "1:1", "a grid with no header"},
	{"....\n.##.\n", "1:1", "a grid with no header"},
	{"```json\n{\n \"stones\": 5,\n \"moves\": [\n  1,\n  2\n ]\n}\n```\n", "1:1", "Markdown fence"},
	{"Here it is:\n\n```\n[{\"stones\":5}]\n```\n", "3:1", "Markdown fence"},
	{"// 2 games\n{\"stones\":5}\n{\"stones\":6}\n", "1:1", "JSON after a comment"},
	{"/* a */ [{\"stones\":5},\n{\"stones\":6}]", "1:1", "JSON after a comment"},
	{"<?xml version=\"1.0\"?>\n<problem>\n</problem>\n", "1:1", "no file of games"},
	{"a.in" + strings.Repeat("\x00", 253) + "ustar", "1:1", "tar archive"},
	{"", "1:1", "empty"},
	{" \r\n", "1:1", "empty"},
	{"[]", "1:1", "no game"},
	{"abc\n", "1:1", "only the title"},
	{"3\x00 \x003\x00\n\x001\x00\n\x00", "1:1", "UTF-16"},
	{"\x89PNG\r\n\x1a\n\x00\x00", "1:1", "binary"},
	{"PK\x03\x04\x14\x00", "1:1", "zip"},
	{`{"stones":5,"misre":true}`, "1:13", `unknown field "misre"`},
	{`{"stones":5,"Stones":5}`, "1:13", "repeated"},
	{"{\n \"stones\": 5.5\n}", "2:12", "fraction"},
	{`{"stones":-1}`, "1:11", "negative"},
	{`{"stones":"1.23457E+17"}`, "1:11", "whole number"},
	{`{"stones":5,"moves":[]}`, "1:21", "empty"},
	{`{"stones":5,"misere":1}`, "1:22", "true or false"},
	{`{"stones":5,"grid":["1"],"speeds":[1]}`, "1:11", "does not belong"},
	{`{"game":"chess"}`, "1:9", "unknown game"},
	{`{}`, "1:1", "missing"},
	{`{"stones":5,}`, "1:13", "broken JSON"},
	{`{"heaps":[,}`, "1:12", "a comma before this closing bracket"},
	{`{"stones":5`, "1:12", "broken JSON"},
	{"{\r\"name\":\"a\",\r\n\u00a0\"stones\":５ ６}", "3:13", "broken JSON"},
	{`{"stones":` + strings.Repeat("[", 40), "1:43", "32 levels"},
	{`{"name":"한","speeds":[1],"grid":["1.",".x"]}`, "1:41", "U+0078"},
	{`{"speeds":[1],"grid":["1.","."]}`, "1:30", "too short"},
	{`{"speeds":[1],"grid":[]}`, "1:22", "rows is 0"},
	{`{"speeds":[],"grid":["."]}`, "1:11", "players is 0"},
	{`{"stones":1,"name":"` + strings.Repeat("n", 1025) + `"}`, "1:20", "1,024 bytes"},
}

func TestRefusalsNameTheCauseAndThePosition(t *testing.T) {
	for _, c := range refusals {
		got := readAll(t, strings.NewReader(c.content), Options{})
		if len(got) != 1 || got[0].err == nil {
			t.Errorf("%q: got %+v, want one broken game", c.content, got)
			continue
		}
		err := got[0].err
		if !strings.HasPrefix(err.Error(), c.position+": ") || !strings.Contains(err.Message, c.cause) {
			t.Errorf("%q: got %q, want %s and %q", c.content, err, c.position, c.cause)
		}
	}
}

func TestABrokenBoardIsOneItemAndReadingResumes(t *testing.T) {
	broken := []string{
		"3 3 2\n1 1\n1..\n..2\n",
		"3 3 2\n1 1\n1..\n.x.\n..2\n",
		"2 3 2\n1 1\n1..\n...\n..2\n...\n",
		"3 3 3\n1 0 1\n1..\n.3.\n..2\n",
		"3 3\n1 1\n1..\n...\n..2\n",
		"0 3 3\n1 1 1\n123\n",
		"3 3 2\n1 1\n",
		"3 3 2\n",
		"3 3 2\n1..\n...\n..2\n",
		"3 3 2 1 1 1.. ..2\n",
		"3 3 3 3\n1 1 1\n1..\n.3.\n..2\n",
		"3 3 3\n1 1 1\n1 . .\n2 . 3\n",
		"3 4 2\n1 1\n1 . x .\n1 2 1 2\n. . . 2\n",
		"3 3 2\n1 1\n1..\n...\n...\n",
		"예제 입력 2\n",
	}
	for _, bad := range broken {
		for _, next := range []string{board, "3 3 2 1 1 1.. .#. ..2\n"} {
			got := texts(readAll(t, strings.NewReader(other+bad+next+other), Options{}))
			if want := []string{other, "bad", board, other}; !slices.Equal(got, want) {
				t.Errorf("%q before %q: got %q", bad, next, got)
			}
		}
	}
	twice := board + broken[1] + broken[3] + broken[0] + broken[1] + broken[4] + other
	got := texts(readAll(t, strings.NewReader(twice), Options{}))
	if want := []string{board, "bad", "bad", "bad", "bad", "bad", other}; !slices.Equal(got, want) {
		t.Errorf("broken boards in a row: got %q", got)
	}
}

var severalGames = map[string][]string{
	"2\n" + board + "\n" + other:                             {board, other},
	"3\n" + board + other:                                    {board, other, "bad"},
	"5\n1,000,000\nsix\n2.5\n7 misere":                       {"5\n", "1000000\n", "bad", "bad", "7 misere\n"},
	"1,3,4\n5\n6 misere\n":                                   {"bad", "5\n", "6 misere\n"},
	"2\n3 x 2\n1 1\n1..\n...\n..2\n" + other:                 {"bad", other},
	"[Input]\n" + board:                                      {"bad", board},
	`[{"stones":"6},{"stones":7},{"stones":8}]`:              {"bad", "7\n", "8\n"},
	`[{"moves":[1,3},{"stones":7},{"stones":6,{"stones":8}]`: {"bad", "7\n", "bad", "8\n"},
	"{\n\"games\":[\n{\"stones\":5},\n{\"stones\":6}\n]\n}":  {"bad"},
	"{\n\"moves\":[1]]\n,\"misere\":true\n}\n{\"stones\":5}": {"bad", "5\n"},
	"5 misre\n1..10\nheaps=2,1\n3 4 5 misere\n7":             {"bad", "1..10\n", "heaps=1,2\n", "bad", "7\n"},
	"1..\n..2\n" + other:                                     {"bad", other},
	"1..2\n1..3\n":                                           {"1..2\n", "1..3\n"},
	"# heaps\n# two\n5\n{\"stones\":6}\n":                    {"bad", "bad", "5\n", "bad"},
	"1 4\n1 1\n1..2\n":                                       {"bad"},
	"5\n.5\n6\n":                                             {"5\n", "bad", "6\n"},
	"2.5\n3\n":                                               {"bad", "3\n"},
	`[{"stones":1}, 7, {"stones":2},]`:                       {"1\n", "bad", "2\n"},
	`[{"stones":1},{"stones":2}`:                             {"1\n", "2\n", "bad"},
	"{\"stones\":1\n{\"stones\":2}\nx\n{\"n":                 {"bad", "2\n", "bad", "bad"},
	"{\"stones\":\n{\"stones\":2}\n{\"stones\":3}":           {"bad", "2\n", "3\n"},
	"\"stones\":1}\n{\"stones\":2}":                          {"bad"},
	`[{"stones":1},"stones":2,"moves":[1,3]},{"name":"a{b}","stones":},{"stones":3},[1,2]]`: {
		"1\n", "bad", "bad", "3\n", "bad",
	},
	"{\"stones\":\u00a0１２,\u3000\"name\":\"}\"}{\"stones\":３}": {"12\n", "3\n"},
	`[{"stones":1},[{"stones":2},{"stones":3}]`: {
		"1\n", "bad", "2\n", "3\n",
	},
	`[{"heaps":[3},4],"moves":[1]},{"stones":2},{"stones":},]`: {"bad", "2\n", "bad"},
	"{\"name\":\"a\n{\"stones\":2}":                            {"bad", "2\n"},
	`{"stones":{"a":[1]}}{"stones":2}`:                         {"bad", "2\n"},
}

func TestFilesOfSeveralGames(t *testing.T) {
	for content, want := range severalGames {
		if got := texts(readAll(t, strings.NewReader(content), Options{})); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestCountedFiles(t *testing.T) {
	for content, want := range map[string][]string{
		"2\n5\n6 misere\n": {"5\n", "6 misere\n"},
		"Input\n1\n\n1\n":  {"1\n"},
		"2\nx\n1..6\n":     {"bad", "1..6\n"},
		"1\n5\n6\n":        {"5\n", "6\n", "bad"},
		"3\n5\n":           {"5\n", "bad"},
		"5\n":              {"bad"},
		"0\n":              {"bad"},
		"5 misere\n6\n":    {"bad", "6\n"},
		board:              {board},
		"1\n" + board:      {board},
		`{"stones":5}`:     {"5\n"},
	} {
		if got := texts(readAll(t, strings.NewReader(content), Options{Counted: new(true)})); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestEverySpellingStartsLikeAGame(t *testing.T) {
	cases := map[string]bool{
		"3 x 2\n":        true,
		"":               false,
		"#include <x>\n": false,
		`{"title":"a"}`:  false,
		"a: 1\nb: 2\n":   false,
		"1. Read it\n":   false,
		"\x00\x01":       false,
	}
	for _, list := range spellings {
		for _, spelling := range list {
			cases[spelling] = true
		}
	}
	for content, want := range cases {
		if got, err := StartsLikeAGame(strings.NewReader(content)); got != want || err != nil {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}

func TestDefaultsYieldToAGamesOwnRule(t *testing.T) {
	options := Options{Defaults: game.Defaults{Moves: []int64{2, 5}, Misere: true}}
	for content, want := range map[string]string{
		"4":                           "4 moves=2,5 misere\n",
		"4 moves=1,3":                 "4 misere\n",
		"1..4":                        "1..4 moves=2,5 misere\n",
		"heaps=4 moves=any":           "heaps=4 moves=any misere\n",
		`{"stones":4,"misere":false}`: "4 moves=2,5\n",
		board:                         board,
	} {
		if got := readAll(t, strings.NewReader(content), options); got[0].text != want {
			t.Errorf("%q: got %+v, want %q", content, got, want)
		}
	}
}

func TestGamesAreNamedAfterTheirFile(t *testing.T) {
	var names []string
	content := strings.NewReader(`[{"stones":1},{"stones":2,"name":"own\u0000"},{}]`)
	for _, e := range readAll(t, content, Options{Name: "시험/a b.json"}) {
		names = append(names, e.name)
	}
	if want := []string{"시험/a b.json", "own\uFFFD", "시험/a b.json#3"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestWarnings(t *testing.T) {
	for content, want := range map[string]string{
		"\n예제 입력 1\n5":                  `2 title_skipped skipped the title "예제 입력 1"`,
		legacyKorean("\n예제\n5"):         `2 title_skipped skipped the title "\xbf\xb9\xc1\xa6"`,
		legacyKorean("５\n6"):            "",
		legacyKorean("\u30005\n6"):      "",
		"1,000,000\n1000 moves=1,300\n": "",
		"3\n5\n6\n":                     "",
	} {
		got := ""
		warn := func(w Warning) { got += fmt.Sprint(w.Line, " ", w.Code, " ", w.Message) }
		readAll(t, strings.NewReader(content), Options{Warn: warn})
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestABrokenStreamYieldsNoHalfReadGame(t *testing.T) {
	cut := errors.New("cut")
	r := NewReader(io.MultiReader(strings.NewReader("5\n6\n12"), iotest.ErrReader(cut)), Options{})
	var heaps []int64
	for {
		g, err := r.Next(&Canonical{})
		if err != nil {
			if !errors.Is(err, cut) || !slices.Equal(heaps, []int64{5, 6}) {
				t.Errorf("got %v, then %v", heaps, err)
			}
			return
		}
		heaps = append(heaps, g.Game.(game.Stones).Heap)
	}
}

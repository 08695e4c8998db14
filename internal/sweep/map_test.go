package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"cairn/model"
)

const (
	rows         = "..@..\n.GT.S\n..W.O\n"
	movingAIText = "type octile\nheight 3\nwidth 5\nmap\n" + rows
)

// paramsOf fills the options from a query and from their defaults, as the API would. A broken number counts as zero.
func paramsOf(query string) (p MapParams) {
	given, _ := url.ParseQuery(query)
	for field, value := range reflect.ValueOf(&p).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		text := field.Tag.Get("default")
		if given.Has(name) {
			text = given.Get(name)
		}
		switch value.Kind() {
		case reflect.Slice:
			value.Set(reflect.ValueOf(given[name]))
		case reflect.String:
			value.SetString(text)
		case reflect.Bool:
			value.SetBool(given.Has(name) && text != "false")
		default:
			n, _ := strconv.ParseInt(text, 10, 64)
			value.SetInt(n)
		}
	}
	return p
}

func ask(content, query string) (*Question, error) {
	params := paramsOf(query)
	terrain, err := ReadMap(strings.NewReader(content), params.Walls)
	if err != nil {
		return nil, err
	}
	return terrain.Ask(params, 1e9)
}

func TestAQueryKeepsEveryOption(t *testing.T) {
	for _, query := range []string{"", "seed=0", "speeds=1,2&players=2&castle=1:0,0&castle=1:1,1&place=2&any_order"} {
		want := paramsOf(query)
		if diff := cmp.Diff(want, paramsOf(Query(want).Encode())); diff != "" {
			t.Errorf("%q: %s", query, diff)
		}
	}
}

func TestAnEmptyOptionIsRefused(t *testing.T) {
	for name, refused := range map[string]bool{"step": true, "speeds": true, "castle": true, "any_order": false} {
		if err := RefuseEmpty(url.Values{name: {""}}); (err != nil) != refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEverySpellingOfAQuestionHasOneHash(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(movingAIText)
	spellings := [][2]string{
		{"3 5 2\n1 1\n1.#..\n..#..\n..#.#\n", ""},
		{"3,5,2\r\n1,1\r\n1,.,#,.,.\r\n.,.,#,.,.\r\n.,2,#,.,#", "place=2&tries=5&seed=9&step=1"},
		{`{"speeds":[4,5,6],"grid":["..#..","..#..","..#.#"]}`, "players=2&castle=1:0,0&castle=1:0,0"},
	}
	for _, content := range []string{
		movingAIText,
		strings.TrimSpace(strings.ReplaceAll(movingAIText, "\n", "\r\n")),
		strings.ReplaceAll(movingAIText, "\n", "\r"),
		utf16,
		"\uFEFF" + movingAIText + "\n\n\x1a",
		"height 3\nwidth 5\nmap\n" + rows,
		"\nWIDTH\t5 \nHeight  3\n\n" + rows,
		rows,
		strings.ReplaceAll(movingAIText, "\n", " \n  "),
	} {
		spellings = append(spellings, [2]string{content, "speeds=1,1&castle=1: 0, 0"})
	}
	for _, s := range spellings {
		q, err := ask(s[0], s[1])
		if err != nil {
			t.Errorf("%q: %v", s, err)
		} else if got := fmt.Sprintf("%x %d", q.Hash[:8], q.Rows); got != "33bb48405c6462d6 5" {
			t.Errorf("%q: got %s", s, got)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, c := range []struct{ content, query, want string }{
		{movingAIText, "castle=1:2,0", "invalid_parameter 0:0 castle: 1:2,0 is on a wall"},
		{movingAIText, "castle=1:5,0", "invalid_parameter 0:0 castle: 1:5,0 is off the map, " +
			"where x is 0 to 4 and y is 0 to 2"},
		{movingAIText, "castle=1:0,-1", "off the map"},
		{movingAIText, "castle=1:0,0&castle=2:0,0", "on a castle of player 1"},
		{movingAIText, "castle=3:0,0", "no player 3 among 2 players"},
		{movingAIText, "castle=1:0,0&place=1", "place=1 would lift this castle"},
		{movingAIText, "castle=0,0", "castle: expected PLAYER:X,Y"},
		{movingAIText, "place=3", "place: there is no player 3"},
		{movingAIText, "players=3&speeds=1,2", "players: 3 disagrees with 2 speeds"},
		{movingAIText, "speeds=1,0", "speeds: expected a whole number from 1"},
		{movingAIText, "top=101", "top: expected a whole number from 1 to 100"},
		{movingAIText, "clearance=1", "clearance: no place is left"},
		{movingAIText, "castle=1:0,0&step=3", "step: no place is left"},
		{movingAIText, "castle=1:0,0&apart=4", "apart: no place is left for the castles: " +
			"of the 5 cells that are otherwise allowed, 0 are 4 steps or more from every fixed castle"},
		{movingAIText, "apart=4", "apart: no place is left for the castles: " +
			"found no way to keep 2 castles 4 steps from each other"},
		{movingAIText, "players=7", "the map has 6 open cells within reach, for 7 to be placed"},
		{movingAIText, "tries=2000000000", "too_large 0:0 the sweep has 2,000,000,000 rows"},
		{"1 3 3\n1 1 1\n1.3\n", "players=2", "a castle of player 3, at 2,0"},
		{"height 4\nwidth 5\nmap\n" + rows, "", "invalid_input 7:1 too few rows: " +
			"the header's height is 4, but the file ends after 3"},
		{"height 2\nwidth 5\nmap\n" + rows, "", "6:1 too many rows"},
		{"height 3\nwidth 6\nmap\n" + rows, "", "4:6 row 1 has 5 cells, but the header's width is 6"},
		{rows + "..\n", "", "4:3 row 4 has 2 cells, but the first row has 5"},
		{"height x\n", "", "1:1 the height must be a whole number"},
		{"type octile\nmap\n", "", "no row"},
		{movingAIText[:len(movingAIText)-3] + "x.\n", "", "7:4 unknown terrain 'x' (U+0078) at 3,2"},
		{"height 4097\nwidth 4096\nmap\n", "", "too_large 2:1 the map has 16,781,312 cells, " +
			"over the limit of 16,777,216"},
		{"4097 4096 2\n1 1\n", "", "too_large 1:1 the board has 16,781,312 cells, " +
			"over the limit of 16,777,216 for a sweep"},
		{"5 moves=1,2\n", "", "no map"},
		{"", "", "empty"},
		{"1 2 2\n1 1\n1.\n1 2 2\n1 1\n1.\n", "", "4:1 a second game"},
	} {
		_, err := ask(c.content, c.query)
		e, _ := errors.AsType[*model.Error](err)
		if e == nil || !strings.Contains(fmt.Sprintf("%s %d:%d %s", e.Code, e.Line, e.Column, e.Message), c.want) {
			t.Errorf("%q with %s: got %#v, want %q", c.content, c.query, err, c.want)
		}
	}
}

func TestCastlesThatCannotReachEachOtherGetAWarning(t *testing.T) {
	q, err := ask(movingAIText, "players=3&castle=1:0,0&castle=2:3,1")
	if err != nil || q.Rows != 9 || len(q.Warnings) != 1 ||
		!strings.Contains(q.Warnings[0].Message, "0,0 and 3,1 cannot reach each other") {
		t.Errorf("got %+v, %v", q, err)
	}
}

func TestTheBestAreChosenOverAllRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := mapSheet{
			&model.MapOptions{
				Width:  rapid.IntRange(1, 30).Draw(t, "width"),
				Speeds: []int64{1, 1},
				Place:  []int{1, 2},
				Top:    rapid.IntRange(1, 4).Draw(t, "top"),
			},
		}
		var p Part
		// Many rows share their layout, which a single pass could not hold.
		for range rapid.IntRange(1, 8).Draw(t, "layouts") {
			a := rapid.Int64Range(0, 899).Draw(t, "a")
			b := rapid.Int64Range(0, 899).Draw(t, "b")
			first := rapid.Int64Range(1, 99).Draw(t, "territory")
			for range rapid.SampledFrom([]int{1, 1500}).Draw(t, "times") {
				p.Add(a, b, first, 100-first)
			}
		}
		var all, want []model.Row
		for _, chunk := range p.Chunks {
			all = slices.AppendSeq(all, s.Rows(chunk, 0))
		}
		slices.SortFunc(all, fairer)
		for _, row := range all {
			if len(want) < s.Top && !repeats(want, row) {
				want = append(want, row)
			}
		}
		if got, _ := s.Rechoose(InMemory(p.Chunks)); !cmp.Equal(want, got) {
			t.Fatal(cmp.Diff(want, got))
		}
	})
}

func TestALayoutRepeatsAnotherWhoeverStandsWhere(t *testing.T) {
	row := func(castles ...model.Castle) model.Row {
		return model.Row{LayoutRow: &model.LayoutRow{Castles: castles}}
	}
	listed := []model.Row{
		row(model.Castle{Player: 1, X: 10, Y: 10}, model.Castle{Player: 2, X: 30, Y: 10}),
		row(model.Castle{Player: 1, X: 50, Y: 50}, model.Castle{Player: 2, X: 70, Y: 70}),
	}
	for second, want := range map[[2]int]bool{{15, 5}: true, {16, 10}: false, {50, 50}: false} {
		layout := row(model.Castle{Player: 1, X: 25, Y: 15}, model.Castle{Player: 2, X: second[0], Y: second[1]})
		if got := repeats(listed, layout); got != want {
			t.Errorf("with a castle at %v: got %v", second, got)
		}
	}
}

// FuzzMap holds that any file is refused with a cause, or gives a question whose own board asks it again.
func FuzzMap(f *testing.F) {
	seeds := []string{
		movingAIText, rows, "width 5\r\n" + rows, "2 3 2\n1 2\n1..\n.#2\n", `{"speeds":[1,1],"grid":["1..","..."]}`,
	}
	for _, seed := range seeds {
		f.Add(seed, "players=2")
	}
	f.Add("1..\n.#3\n", "")
	f.Add("X X\n  X\n", "walls=X")
	f.Add("0,1,0\n0,0,0\n", "walls=1")
	f.Add(pngOf([]string{"..#", "..."}, color.White, color.Black), "")
	f.Add(movingAIText, "speeds=1,2,3&castle=1:0,0&place=2&step=1&clearance=0&apart=2&any_order&top=3")
	f.Fuzz(func(t *testing.T, content, query string) {
		q, err := ask(content, query)
		if err != nil {
			if model.CodeOf(err) == "" {
				t.Fatalf("the refusal has no code: %v", err)
			}
			return
		}
		var board bytes.Buffer
		o := q.Options.MapOptions
		_ = WriteBoard(&board, o, q.Subject, nil)
		options := fmt.Sprintf("step=%d&clearance=%d&apart=%d&any_order=%t&tries=%d&seed=%d&top=%d",
			o.Step, o.Clearance, o.Apart, o.AnyOrder, o.Tries, o.Seed, o.Top)
		again, err := ask(board.String(), options)
		if err != nil || again.Hash != q.Hash {
			t.Fatalf("its board %q gives another question: %v", board.String(), err)
		}
		solver, err := q.Kind.Open(q.Options).Prepare(q.Subject)
		var p Part
		if err != nil || solver.Solve(context.Background(), &p, 1, nil) != nil || len(p.Best) != 1 {
			t.Fatalf("its first row is not solved: %v", err)
		}
	})
}

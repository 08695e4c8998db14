package sweep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/model"
)

func pngOf(grid []string, open, wall color.Color) string {
	picture := image.NewNRGBA(image.Rect(0, 0, len(grid[0]), len(grid)))
	for y, row := range grid {
		for x, cell := range row {
			picture.Set(x, y, map[rune]color.Color{'.': open, '#': wall}[cell])
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.String()
}

// pngClaiming returns a PNG whose header gives a size for which it has no pixels.
func pngClaiming(width, height uint32) string {
	const typeAt, sizeAt, checksumAt = 12, 16, 29
	file := []byte(pngOf([]string{"."}, color.White, color.Black))
	binary.BigEndian.PutUint32(file[sizeAt:], width)
	binary.BigEndian.PutUint32(file[sizeAt+4:], height)
	binary.BigEndian.PutUint32(file[checksumAt:], crc32.ChecksumIEEE(file[typeAt:checksumAt]))
	return string(file)
}

func TestAMapHasOneHashInEveryFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(3, 9).Draw(t, "width")
		anyRow := rapid.StringOfN(rapid.RuneFrom([]rune(".#")), width, width, -1)
		grid := rapid.SliceOfN(anyRow, 1, 6).Draw(t, "rows")
		grid = slices.Insert(grid, rapid.IntRange(0, len(grid)).Draw(t, "open row"), strings.Repeat(".", width))
		// A first or last column of nothing but spaces would be refused, since it may be a margin.
		grid = append(grid, "#"+strings.Repeat(".", width-2)+"#")
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
		text := func(open, wall, separator string) string {
			var lines []string
			for _, row := range grid {
				spread := strings.Join(strings.Split(row, ""), separator)
				lines = append(lines, strings.NewReplacer(".", open, "#", wall).Replace(spread))
			}
			return strings.Join(lines, lineEnd) + lineEnd
		}
		want, err := ask(fmt.Sprintf("%d %d 2\n1 1\n%s", len(grid), width, text(".", "#", "")), "")
		if err != nil {
			t.Fatal(err)
		}
		header := fmt.Sprintf("type octile\nheight %d\nwidth %d\nmap\n", len(grid), width)
		for _, f := range []struct{ content, walls string }{
			{text(".", "#", ""), ""},
			{text(".", "#", ","), ""},
			{text(".", "#", " "), ""},
			{text(".", "@", ""), ""},
			{header + text("E", "T", ""), ""},
			{header + text("W", "x", ""), "x"},
			{text("0", "1", ""), "1"},
			{text("1", "0", " "), "0"},
			{text("0", "1", ", "), "1"},
			{text("0", "1", "\t"), "1"},
			{text(" ", "#", ""), "#"},
			{text("#", " ", ""), " "},
			{text("·", "█", ""), "▓█"},
			{text("⬜\uFE0F", "⬛\uFE0F", ""), "⬛\uFE0F"},
			{pngOf(grid, color.White, color.Black), ""},
			{pngOf(grid, color.Gray{128}, color.Gray{127}), ""},
			{pngOf(grid, color.NRGBA{0, 255, 0, 255}, color.NRGBA{255, 0, 255, 255}), ""},
			{pngOf(grid, color.NRGBA{200, 200, 200, 128}, color.NRGBA{255, 255, 255, 0}), ""},
		} {
			got, err := ask(f.content, "walls="+url.QueryEscape(f.walls))
			if err != nil || got.Hash != want.Hash {
				t.Fatalf("%q with the walls %q is another map, or none: %v", f.content, f.walls, err)
			}
		}
	})
}

func TestGridsAreReadAsPeopleKeepThem(t *testing.T) {
	for _, c := range []struct{ content, walls, want string }{
		{"1..\n.#.\n..3", "", "{[1 1 1] [1.. .#. ..3]}"},
		{"111\n.#.\n", "", "{[1 1] [111 .#.]}"},
		{"1 2 3 . .\n. . # . .\n", "", "{[1 1 1] [123.. ..#..]}"},
		{"1,1,1,1,#\n.,.,.,.,2\n", "", "{[1 1] [1111# ....2]}"},
		{"1 2 3\n. # .\n", "", "{[1 1 1] [123 .#.]}"},
		{"Level one\n#..\n..#\n", "", "{[1 1] [#.. ..#]}"},
		{"\nLevel 1\n\n1,0,0\n0,0,1\n", "1", "{[1 1] [#.. ..#]}"},
		{"# Maze 1\n####\n#   \n####\n", "#", "{[1 1] [#### #... ####]}"},
		{"1..2", "", "{[1 1] [1..2]}"},
		{"\uFEFF\n  .#. \n\n  ...\n\n  #..\n\x1a", "", "{[1 1] [.#. ... #..]}"},
		{"\".\",\"#\"\n\"1\",\".\"\n,\n", "", "{[1 1] [.# 1.]}"},
		{"1 1 1\n1 0 1\n1 2 1\n", "1", "{[1 1] [### #.# #.#]}"},
		{"  010 \n  001\n", "1", "{[1 1] [.#. ..#]}"},
		{"+-+ +\n|S  |  \n+---+\n \n", "+-|", "{[1 1] [###.# #...# #####]}"},
		{"11 1 1\n1    1\n", "1", "{[1 1] [##.#.# #....#]}"},
		{"0,1,0\n0,0,1\n  \n,,\n", "1", "{[1 1] [.#. ..#]}"},
		{"type octile-corner\nmap\n.@\n", "", "{[1 1] [.#]}"},
		{"map\n.@E\n", "", "{[1 1] [.#.]}"},
		{",,\n,,\n,,\n1,3,2\n4,5\n1,.,#\n", "", "{[4 5] [1.#]}"},
		{"3,3,3\n1,1,1\n1,.,.\n.,2,.\n.,.,3\n", "", "{[1 1 1] [1.. .2. ..3]}"},
		{"My map\n1\n1 3 2\n4 5\n1.#\n", "", "{[4 5] [1.#]}"},
	} {
		terrain, err := ReadMap(strings.NewReader(c.content), c.walls)
		if err != nil {
			t.Errorf("%q: %v", c.content, err)
		} else if got := fmt.Sprint(terrain.Map()); got != c.want {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}

func TestTheFirstWallMayComeLate(t *testing.T) {
	plain := strings.Repeat("....\n", sampleBytes/4)
	for _, last := range []string{".#..", ".@.."} {
		terrain, err := ReadMap(strings.NewReader(plain+last), "")
		if err != nil || !bytes.HasSuffix(terrain.cells, []byte(".#..")) {
			t.Errorf("%s: %v", last, err)
		}
	}
}

func TestADoubtfulGridGetsAWarning(t *testing.T) {
	for content, want := range map[string]string{"..X\n...\n": "no_walls", "The hall\nx..\n..x\n": "title_skipped"} {
		q, err := ask(content, "walls=x")
		if err != nil || len(q.Warnings) != 1 || q.Warnings[0].Code != want {
			t.Errorf("%q: got %+v, %v", content, q, err)
		}
	}
}

func TestAFileThatIsNoMapIsRefusedWithItsCause(t *testing.T) {
	picture := pngOf([]string{"..", ".#"}, color.White, color.Black)
	for _, c := range []struct{ content, walls, want string }{
		{"XXXX\nX  X\n", "", "1:1 unknown terrain 'X'"},
		{"XXXX\nX X\n", "", "--walls"},
		{"X..X\n", "", "--walls"},
		{"01\n00\n", "", "--walls"},
		{"####\n#  #\n", "", "--walls"},
		{"S..\n.#T\n", "", "1:1 unknown terrain 'S'"},
		{"110\n011\n", "", "1:3 unknown terrain '0'"},
		{"1 1 1\n1 0 1\n", "", "2:3 unknown terrain '0' (U+0030) at 1,1"},
		{"#..\n#.\n", "", "2:3 row 2 has 2 cells, but the first row has 3"},
		{"####\n# #\n####\n", "#", "2:4 row 2 has 3 cells"},
		{"#####\n# #\n#####\n", "#", "if an editor has stripped those at the end of a row"},
		{"x xx \nx  x \n", "x", "2:5 every row ends with a space"},
		{"  x xx\n  x  x\n", "x", "2:1 every row starts with a space"},
		{"No. 1\n#..\n..#\n", "", "1:1 this line has 5 characters"},
		{"inf,1,1\n1,0,1\n1,1,1\n", "1", `1:1 "inf" is no cell`},
		{"players 4\n#..\n..#\n", "", "remove any title"},
		{"S1E0\n100\n001\n", "1", "remove any title"},
		{"2 3\n#..\n..#\n", "", "1:1 this line is a list of numbers"},
		{"-1,12\n12,-1\n", "1", "list of numbers"},
		{"0.0 1.0\n1.0e+00 0\n", "1", "list of numbers"},
		{"0,1,0\n0,NaN,1\n0,0,0\n", "1", `2:3 "NaN" is no cell`},
		{"#.\n..\n\n#.\n..\n", "", "4:1 there are blank lines"},
		{"\xdb.\n..\n", "█", "in UTF-8"},
		{"", "#", "empty"},
		{"5\n6\n", "", "no map"},
		{"1 3 2\n1 1\n1.#\n", "#", "invalid_parameter 0:0 walls: "},
		{"[[0,1],[1,0]]", "1", "JSON"},
		{picture, "#", "walls: a PNG has no characters"},
		{picture[:len(picture)-20], "", "invalid_input 0:0 the PNG is damaged"},
		{pngClaiming(100_000, 100_000), "", "too_large 0:0 the map has 10,000,000,000 cells"},
		{pngClaiming(2_000_000, 1), "", "a side of the map is over the limit"},
		{"GIF89a\x01\x00\x01\x00", "", "a GIF picture"},
		{"players 2\r\nrows 1\r\ncols 3\r\nm a%b\r\n", "%", "Ants map, of the AI Challenge: its edges wrap around"},
		{"<?xml version=\"1.0\"?>\n<map version=\"1.0\" orientation=\"orthogonal\">", "", "a Tiled map"},
		{"{ \"compressionlevel\":-1,\n \"height\":9,", "", "a Tiled map"},
		{`{"height":9,"layers":[{"data":[` + strings.Repeat("1,", sampleBytes), "", "a Tiled map"},
	} {
		_, err := ReadMap(strings.NewReader(c.content), c.walls)
		e, _ := errors.AsType[*model.Error](err)
		if e == nil || !strings.Contains(fmt.Sprintf("%s %d:%d %s", e.Code, e.Line, e.Column, e.Message), c.want) {
			t.Errorf("%.60q with the walls %q: got %#v, want %q", c.content, c.walls, err, c.want)
		}
	}
}

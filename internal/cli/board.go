package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/testset"
)

// pictureFile is where a picture goes.
type pictureFile string

// Validate refuses to write over a file that is clearly no picture.
// Without it, --png *.in would destroy the first of the inputs.
func (p pictureFile) Validate() error {
	info, err := os.Stat(string(p))
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 ||
		strings.EqualFold(filepath.Ext(string(p)), ".png") {
		return nil //nolint:nilerr // there is nothing to lose
	}
	file, err := os.Open(string(p))
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := png.DecodeConfig(file); err != nil {
		return fmt.Errorf("%s exists and is no picture, so it is not written over", p)
	}
	return nil
}

func (p pictureFile) draw(board *picture.Picture) error {
	var drawn bytes.Buffer
	if err := board.WritePNG(&drawn); err != nil {
		return err
	}
	return p.write(drawn.Bytes())
}

func (p pictureFile) write(content []byte) error { return testset.WriteAtomically(string(p), content) }

// PictureFlags ask for a picture of a board.
type PictureFlags struct {
	PNG   pictureFile `name:"png" placeholder:"OUT" help:"Draw the board into this file."`
	Round *uint32     `placeholder:"N" help:"Show the board after this round; 0 is the start (default: the end)."`
}

func (f PictureFlags) lastRound() int64 {
	if f.Round == nil {
		return picture.Final
	}
	return int64(*f.Round)
}

// The largest board that is printed: two characters a cell fill a wide terminal.
const shownRows, shownCols = 60, 60

// drawOnTerminal shows each cell's owner as a digit, with a star on castles,
// and in colour where that is wanted.
func drawOnTerminal(board *picture.Picture) string {
	colour := program.IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	var text strings.Builder
	rows, cols := board.Size()
	for row := range rows {
		var line strings.Builder
		for col := range cols {
			cell := board.At(row, col)
			if colour {
				line.WriteString(ansiColours(cell))
			}
			line.WriteString(glyph(cell))
		}
		if colour {
			line.WriteString("\x1b[0m")
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

func glyph(cell picture.Cell) string {
	switch {
	case cell == picture.Empty:
		return ". "
	case cell == picture.Wall:
		return "# "
	case cell.IsCastle():
		return fmt.Sprintf("%d*", cell.Player())
	}
	return fmt.Sprintf("%d ", cell.Player())
}

// ansiColours returns the escape code for a cell. It uses the nearest colour in the palette of 256,
// because more terminals have that palette than have true colour.
func ansiColours(cell picture.Cell) string {
	const black, white = 16, 231
	c := cell.Colour()
	level := func(channel uint8) int { return max(int(channel)-35, 0) / 40 }
	ink := white
	if 3*int(c.R)+6*int(c.G)+int(c.B) > 1250 {
		ink = black
	}
	return fmt.Sprintf("\x1b[38;5;%d;48;5;%dm", ink, black+36*level(c.R)+6*level(c.G)+level(c.B))
}

package cli

import (
	"bufio"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"

	"cairn/internal/export"
)

// table prints aligned columns. It holds only a screenful or so of rows, so a
// column may widen further down. text/tabwriter would misalign Korean names.
type table struct {
	out    *bufio.Writer
	rows   [][]string
	widths []int
}

func newTable(headings ...string) *table {
	t := &table{out: bufio.NewWriter(os.Stdout), widths: make([]int, len(headings))}
	t.Write(headings)
	return t
}

func (t *table) Write(cells []string) {
	for i, cell := range cells {
		cells[i] = printable(cell)
		t.widths[i] = max(t.widths[i], runewidth.StringWidth(cells[i]))
	}
	t.rows = append(t.rows, cells)
	if len(t.rows) == 1000 {
		_ = t.Flush() // the last Flush reports the error again
	}
}

func (t *table) Flush() error {
	for _, cells := range t.rows {
		for i, cell := range cells {
			cells[i] = runewidth.FillRight(cell, t.widths[i])
		}
		_, _ = t.out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n") // Flush reports the error
	}
	t.rows = t.rows[:0]
	return t.out.Flush()
}

// printable escapes what a terminal would act on.
func printable(text string) string { return export.Printable(text) }

// Package export writes lists of items and results as JSON lines or CSV, a row at a time.
package export

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"cairn/internal/model"
)

// The formats.
const (
	NDJSON = "ndjson"
	CSV    = "csv"
)

// Table says how a kind of row looks in CSV.
type Table[T any] struct {
	columns []string
	cells   func(T) []string
}

// Writer writes rows. Errors stick, and Flush reports them.
type Writer[T any] struct {
	out   *bufio.Writer
	write func(T)
}

// NewWriter starts a list in one of the formats.
func NewWriter[T any](w io.Writer, format string, table Table[T]) *Writer[T] {
	out := bufio.NewWriterSize(w, 64<<10)
	if format == NDJSON {
		encoder := NewJSONEncoder(out)
		return &Writer[T]{out, func(row T) { _ = encoder.Encode(row) }}
	}
	// Without a byte-order mark, Excel reads UTF-8 as the system's legacy encoding.
	_, _ = out.WriteString("\uFEFF")
	records := csv.NewWriter(out) // it writes straight into a buffer this large
	_ = records.Write(table.columns)
	return &Writer[T]{out, func(row T) { _ = records.Write(table.cells(row)) }}
}

// Write adds a row.
func (w *Writer[T]) Write(row T) { w.write(row) }

// Flush writes out what is buffered.
func (w *Writer[T]) Flush() error { return w.out.Flush() }

// Batches returns the table of batches.
func Batches() Table[model.Batch] {
	return Table[model.Batch]{
		columns: []string{
			"id", "name", "state", "priority", "total", "pending", "solved", "failed", "invalid", "cancelled", "cached",
			"created_at", "finished_at", "solve_seconds", "labels", "submitted_by",
		},
		cells: func(b model.Batch) []string {
			cells, c := []string{b.ID, asText(model.Text(b.Name)), string(b.State), string(b.Priority)}, b.Counts
			for _, n := range []int64{c.Total, c.Pending, c.Solved, c.Failed, c.Invalid, c.Cancelled, c.Cached} {
				cells = append(cells, strconv.FormatInt(n, 10))
			}
			return append(cells, timestamp(b.CreatedAt), timestamp(orZero(b.FinishedAt)), decimal(b.SolveSeconds),
				asText(strings.Join(b.Labels, ",")), asText(model.Text(b.SubmittedBy)))
		},
	}
}

// Tally is one line of the stats: a player's wins, or "tie".
type Tally struct {
	Winner  string
	Results int64
}

// Tallies returns the table of the stats.
func Tallies() Table[Tally] {
	return Table[Tally]{
		[]string{"winner", "results"},
		func(t Tally) []string { return []string{t.Winner, strconv.FormatInt(t.Results, 10)} },
	}
}

// Groups returns the table of grouped stats. A key that lists numbers has spaces between them, as any list has.
func Groups() Table[model.Group] {
	columns := []string{"key", "results", "ties"}
	for player := range model.MaxPlayers {
		columns = append(columns, "wins_"+strconv.Itoa(player+1))
	}
	return Table[model.Group]{columns, func(g model.Group) []string {
		cells := []string{asText(strings.ReplaceAll(g.Key, ",", " ")), cell(g.Results), cell(g.Ties)}
		for player := range model.MaxPlayers {
			cells = append(cells, cell(g.Wins[strconv.Itoa(player+1)]))
		}
		return cells
	}}
}

// list separates numbers by spaces, since a spreadsheet reads 1,300 as one.
func list[N int | int64](numbers []N) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatInt(int64(n), 10)
	}
	return strings.Join(texts, " ")
}

func positive(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

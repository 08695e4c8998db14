// Package export writes lists of items and results as JSON lines or CSV, a row at a time.
package export

import (
	"bufio"
	"encoding/csv"
	"io"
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

// Writer writes rows. Flush reports the first error of any write.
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
	records := csv.NewWriter(out) // It reuses out as its buffer, so flushing out is enough.
	_ = records.Write(table.columns)
	return &Writer[T]{out, func(row T) { _ = records.Write(table.cells(row)) }}
}

// Write adds a row.
func (w *Writer[T]) Write(row T) { w.write(row) }

// Flush writes out what is buffered.
func (w *Writer[T]) Flush() error { return w.out.Flush() }

package store

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// page cuts rows, fetched with one to spare, down to a page.
func page[R, T any](rows []R, limit int, entry func(R) T, cursor func(R) string) model.Page[T] {
	p := model.Page[T]{Data: column(rows[:min(len(rows), limit)], entry)}
	if len(rows) > limit {
		p.Next = new(cursor(rows[limit-1]))
	}
	return p
}

// pageWeight ends a page of jobs early, because one job can be very large. Rows after that are not decoded.
type pageWeight struct{ rows, bytes int }

// scan reads a row that starts with jobColumns, a state and an error into job, unless the page is full.
func (w *pageWeight) scan(row pgx.CollectableRow, job *model.Job, others ...any) (err error) {
	if w.full() {
		return nil
	}
	var r jobRow
	if err := row.Scan(slices.Concat(r.targets(), []any{&r.State, &r.Error}, others)...); err != nil {
		return err
	}
	w.rows, w.bytes = w.rows+1, w.bytes+len(r.input)+len(r.result)
	*job, err = r.job()
	return err
}

func (w *pageWeight) full() bool { return w.bytes > 1<<20 && w.rows > 1 }

// limit returns the page's limit, which keeps the last decoded row to spare if it is full.
func (w *pageWeight) limit(asked int) int {
	if w.full() {
		return min(asked, w.rows-1)
	}
	return asked
}

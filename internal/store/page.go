package store

import "cairn/internal/model"

// page cuts rows, fetched with one to spare, down to a page.
func page[R, T any](rows []R, limit int, entry func(R) T, cursor func(R) string) model.Page[T] {
	p := model.Page[T]{Data: column(rows[:min(len(rows), limit)], entry)}
	if len(rows) > limit {
		p.Next = new(cursor(rows[limit-1]))
	}
	return p
}

// pageWeight ends a page of jobs early, because one job can have 10,000 moves.
// Rows after that are not decoded.
type pageWeight struct{ rows, moves int }

func (w *pageWeight) add(job model.Job) {
	if w.rows++; job.Input != nil {
		w.moves += len(job.Input.Moves)
	}
}

func (w *pageWeight) full() bool { return w.moves > 200_000 }

// limit returns the page's limit, which keeps the last decoded row to spare if it is full.
func (w *pageWeight) limit(asked int) int {
	if w.full() {
		return min(asked, w.rows-1)
	}
	return asked
}

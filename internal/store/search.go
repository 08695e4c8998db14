package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

// search is a query being built: its arguments so far, and its conditions.
type search struct {
	conditions []string
	args       []any
}

// arg adds an argument and returns its placeholder.
func (q *search) arg(value any) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args))
}

// fill returns a text that has a %s for each value.
func (q *search) fill(text string, values ...any) string {
	return fmt.Sprintf(text, column(values, func(v any) any { return q.arg(v) })...)
}

// where adds a condition that has a %s for each value.
func (q *search) where(condition string, values ...any) {
	q.conditions = append(q.conditions, q.fill(condition, values...))
}

// whereIf is where, if the condition applies.
func (q *search) whereIf(applies bool, condition string, values ...any) {
	if applies {
		q.where(condition, values...)
	}
}

// all returns the conditions as one.
func (q *search) all() string {
	return strings.Join(append([]string{"true"}, q.conditions...), " AND ")
}

// unionOf joins a query for each of some things.
func unionOf[T any](things []T, query func(T) string) string {
	return `(` + strings.Join(column(things, query), `) UNION ALL (`) + `)`
}

// run runs a query made from a search. It is planned afresh, since the best plan depends
// on the arguments, and follows an index's order wherever one has it, whatever the planner guesses.
func run[T any](ctx context.Context, s *Store, q *search, sql string, scan pgx.RowToFunc[T]) (rows []T, err error) {
	if err := s.searches.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.searches.Release(1)
	err = s.transact(ctx, func(tx pgx.Tx) (err error) {
		const settings = `SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_sort = off; SET LOCAL max_parallel_workers_per_gather = 0`
		if _, err = exec(ctx, tx, settings); err == nil {
			rows, err = all(ctx, tx, scan, sql, append([]any{pgx.QueryExecModeDescribeExec}, q.args...)...)
		}
		return err
	})
	return rows, err
}

// cursorKind is the mark between a cursor's two numbers. Each list has its own, and so refuses another's cursor.
type cursorKind string

const (
	resultsCursor cursorKind = "-"
	itemsCursor   cursorKind = "_"
	feedCursor    cursorKind = "."
)

// format writes two numbers, neither negative, as a cursor.
func (k cursorKind) format(a, b int64) string {
	return strconv.FormatInt(a, 36) + string(k) + strconv.FormatInt(b, 36)
}

// parse reads a cursor of format. The first number may be a time in microseconds, and so is no larger than any such.
func (k cursorKind) parse(cursor string) (a, b int64, err error) {
	first, second, _ := strings.Cut(cursor, string(k))
	x, err1 := strconv.ParseUint(first, 36, 56)
	y, err2 := strconv.ParseUint(second, 36, 62)
	if err1 != nil || err2 != nil {
		return 0, 0, errBadCursor
	}
	return int64(x), int64(y), nil
}

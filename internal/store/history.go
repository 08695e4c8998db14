package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// search is a query of the history being built. The results are r.
type search struct {
	from       string
	conditions []string
	args       []any
	largeBatch int64 // a batch that is too large to start from, which the caller must filter by
}

// arg adds an argument and returns its placeholder.
func (q *search) arg(value any) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args))
}

// where adds a condition that has a %s for each value.
func (q *search) where(condition string, values ...any) {
	q.conditions = append(q.conditions, fmt.Sprintf(condition, column(values, func(v any) any { return q.arg(v) })...))
}

func (q *search) sql() string {
	return " FROM " + q.from + " WHERE " + strings.Join(q.conditions, " AND ")
}

// run runs a query made from the search, under some settings. It is planned
// afresh, since the best plan depends on the arguments.
func run[T any](ctx context.Context, s *Store, q *search, settings, sql string, scan pgx.RowToFunc[T]) (rows []T, err error) {
	if err := s.searches.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.searches.Release(1)
	err = s.transact(ctx, func(tx pgx.Tx) (err error) {
		if _, err = exec(ctx, tx, `SET LOCAL plan_cache_mode = force_custom_plan; `+settings); err == nil {
			rows, err = all(ctx, tx, scan, sql, append([]any{pgx.QueryExecModeDescribeExec}, q.args...)...)
		}
		return err
	})
	return rows, err
}

func (s *Store) newSearch(ctx context.Context, f model.Filter) (*search, error) {
	q := &search{from: "results r", conditions: []string{"true"}}
	for _, c := range []struct {
		applies   bool
		condition string
		value     any
	}{
		{f.Game != "", "r.game = %s", f.Game},
		{f.Winner != 0, "r.winners & %s <> 0", winnerBits(max(f.Winner, 1))},
		{f.Tie != nil, "(r.winners & (r.winners - 1) <> 0) = %s", f.Tie},
		{!f.Since.IsZero(), "r.solved_at >= %s", f.Since},
		{!f.Until.IsZero(), "r.solved_at < %s", f.Until},
	} {
		if c.applies {
			q.where(c.condition, c.value)
		}
	}
	for _, span := range f.Traits {
		value := asTrait(span.Trait, "%s", "")
		q.where("r."+span.Trait.Column+" BETWEEN "+value+" AND "+value, span.Least, span.Most)
	}
	if f.Batch == "" {
		return q, nil
	}
	return q, s.narrowToBatch(ctx, q, f.Batch)
}

// smallBatch is the most items that are quicker to fetch and sort than to seek in the history.
const smallBatch = 2000

// narrowToBatch starts the search from a small batch's items. For a large one
// it keeps to the stretch of history in which the batch's results lie.
func (s *Store) narrowToBatch(ctx context.Context, q *search, publicID string) error {
	id, err := s.batchID(ctx, publicID)
	if err != nil {
		return err
	}
	var size int64
	var results span
	err = s.pool.QueryRow(ctx, `SELECT coalesce(sum(size), 0), min(oldest_result), max(newest_result) FROM slices WHERE batch_id = $1`, id).
		Scan(&size, &results.oldest, &results.newest)
	if size <= smallBatch {
		q.from = `(
			SELECT DISTINCT job_id FROM items i
			WHERE batch_id = ` + q.arg(id) + ` AND (SELECT state FROM slices WHERE id = i.slice_id) = 'solved'
		) i, LATERAL (SELECT * FROM results WHERE job_id = i.job_id OFFSET 0) r`
	} else {
		q.largeBatch = id
		q.where("r.solved_at BETWEEN %s AND %s", results.oldest, results.newest)
	}
	return translate(err)
}

// Results returns a page of the history, newest first.
func (s *Store) Results(ctx context.Context, f model.Filter, cursor string, limit int) (model.Page[model.Job], error) {
	q, err := s.newSearch(ctx, f)
	if err != nil {
		return model.Page[model.Job]{}, err
	}
	if cursor != "" {
		at, id, _ := strings.Cut(cursor, "-")
		micros, err1 := strconv.ParseUint(at, 36, 56)
		jobID, err2 := strconv.ParseInt(id, 36, 64)
		if err1 != nil || err2 != nil {
			return model.Page[model.Job]{}, errBadCursor
		}
		q.where("(r.solved_at, r.job_id) < (%s, %s)", time.UnixMicro(int64(micros)), jobID)
	}
	if q.largeBatch != 0 {
		// "+ 0" and OFFSET keep this a look-up by job for each result in turn.
		q.where(`EXISTS (SELECT FROM items i WHERE i.job_id = r.job_id AND i.batch_id + 0 = %s
			AND (SELECT state FROM slices WHERE id = i.slice_id) = 'solved' OFFSET 0)`, q.largeBatch)
	}
	type entry struct {
		model.Job
		id int64
	}
	sql := `
		SELECT ` + jobColumns + `, 'solved', NULL::json, r.job_id
		FROM (SELECT r.*` + q.sql() + ` ORDER BY r.solved_at DESC, r.job_id DESC LIMIT ` + q.arg(limit+1) + `) r,
			LATERAL (SELECT * FROM jobs WHERE id = r.job_id OFFSET 0) j
		ORDER BY r.solved_at DESC, r.job_id DESC`
	// Walk the history's index, whatever the planner guesses of the filters.
	const settings = `SET LOCAL enable_sort = off; SET LOCAL max_parallel_workers_per_gather = 0`
	var weight pageWeight
	entries, err := run(ctx, s, q, settings, sql, func(row pgx.CollectableRow) (e entry, err error) {
		err = weight.scan(row, &e.Job, &e.id)
		return e, err
	})
	return page(entries, weight.limit(limit), func(e entry) model.Job { return e.Job }, func(e entry) string {
		return strconv.FormatInt(e.SolvedAt.UnixMicro(), 36) + "-" + strconv.FormatInt(e.id, 36)
	}), err
}

package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// resultsQuery asks for a page of the history.
type resultsQuery struct {
	model.Filter
	period period
	// The page starts below this time and job.
	belowTime time.Time
	belowJob  int64
	limit     int
}

func askResults(f model.Filter, cursor string, limit int) (resultsQuery, error) {
	h := resultsQuery{Filter: f, period: periodOf(f.Since, f.Until), belowTime: always.to, limit: limit}
	if cursor == "" {
		return h, nil
	}
	micros, jobID, err := resultsCursor.parse(cursor)
	h.belowTime, h.belowJob = time.UnixMicro(micros), jobID
	return h, err
}

// Results returns a page of the history, newest first.
//
// Most filters are common, so it first glances at the newest results. Where too few of those
// match, it starts from the items of the filter's batches, from the lists of its key, or else from the groups that match.
func (s *Store) Results(ctx context.Context, f model.Filter, cursor string, limit int) (model.Page[model.Job], error) {
	h, err := askResults(f, cursor, limit)
	if err != nil {
		return model.Page[model.Job]{}, err
	}
	in, err := s.scopeOf(ctx, f)
	switch {
	case err != nil:
		return model.Page[model.Job]{}, err
	case in != nil:
		return s.resultsIn(ctx, h, in)
	case len(newSearch(f).conditions) == 0:
		return s.resultsPage(ctx, h, h.newest(nil))
	}
	if p, err := s.resultsPage(ctx, h, h.newest(new(glanceAt(limit)))); err != nil || p.Next != nil {
		return p, err
	}
	if current, err := s.bringSumsUpToDate(ctx); err != nil || !current {
		p, failure := s.resultsPage(ctx, h, h.newest(nil))
		return p, cmp.Or(err, failure)
	}
	return s.resultsBySums(ctx, h)
}

// resultsBySums needs the sums to be up to date.
func (s *Store) resultsBySums(ctx context.Context, h resultsQuery) (p model.Page[model.Job], err error) {
	if _, hasKey := h.Traits.Key(); hasKey {
		return s.resultsPage(ctx, h, h.byKey)
	}
	narrow := h
	if narrow.period, err = s.lastPart(ctx, h.Filter, h.rest(), int64(h.limit+1)); err != nil {
		return p, err
	}
	if p, err = s.resultsPage(ctx, narrow, narrow.byGroup); err != nil || p.Next != nil || narrow.period.from.Equal(h.period.from) {
		return p, err
	}
	return s.resultsPage(ctx, h, h.byGroup) // some were deleted after they had been counted
}

// glanceAt returns how many of the newest results are looked through for a page, before an index is asked.
func glanceAt(limit int) int64 { return 25 * int64(limit+1) }

func (s *Store) resultsIn(ctx context.Context, h resultsQuery, in *scope) (model.Page[model.Job], error) {
	// A glance at as many results as there are items costs about as much as starting from those.
	if in.items > glanceAt(h.limit) {
		narrow := h
		narrow.period = h.period.within(in.results)
		p, err := s.resultsPage(ctx, narrow, func(q *search) string {
			// "+ 0" and OFFSET keep this a look-up by job for each result in turn.
			q.where(`EXISTS (SELECT FROM items i WHERE i.job_id = r.job_id AND i.batch_id + 0 = ANY(%s)
				AND (SELECT state FROM slices WHERE id = i.slice_id) = 'solved' OFFSET 0)`, in.batchIDs)
			return narrow.newest(&in.items)(q)
		})
		if err != nil || p.Next != nil {
			return p, err
		}
	}
	return s.resultsPage(ctx, h, func(q *search) string { return q.resultsOf(in) + ` r WHERE ` + h.bounds(q) + ` AND ` + q.all() })
}

const newestFirst = ` ORDER BY r.solved_at DESC, r.job_id DESC`

// below returns the time and job under which the page lies. As one bound, that is where an index's scan starts.
func (h resultsQuery) below() (time.Time, int64) {
	if h.belowTime.Before(h.period.to) {
		return h.belowTime, h.belowJob
	}
	return h.period.to, 0
}

// rest returns the period that is left for this page and those after it.
func (h resultsQuery) rest() period {
	return h.period.within(period{h.period.from, h.belowTime.Add(time.Microsecond)})
}

// bounds returns the conditions on when r was solved.
func (h resultsQuery) bounds(q *search) string {
	at, job := h.below()
	return q.fill("r.solved_at >= %s AND (r.solved_at, r.job_id) < (%s, %s)", h.period.from, at, job)
}

// newest walks the history, through all of it or so many results.
func (h resultsQuery) newest(most *int64) func(*search) string {
	return func(q *search) string {
		return `(SELECT * FROM results r WHERE ` + h.bounds(q) + newestFirst + ` LIMIT ` + q.arg(most) + `) r WHERE ` + q.all()
	}
}

// byGroup takes a page's worth from each group that matches.
func (h resultsQuery) byGroup(q *search) string {
	at, job := h.below()
	return `(` + q.groups(h.Filter, h.rest()) + `) g, LATERAL (
		SELECT * FROM results r WHERE ` + resultGroup + ` = g.key AND ` + q.all() +
		q.fill(` AND `+groupTime+` >= %s AND (`+groupTime+`, r.job_id) < (%s, %s)`, h.period.from, at, job) + `
		ORDER BY ` + groupTime + ` DESC, r.job_id DESC LIMIT ` + q.arg(h.limit+1) + `
	) r`
}

// byKey opens only those lists of the key that reach the time since which it has had a page's worth of results.
// Of each it takes a page's worth, as many more as may have been taken back, and all others of the same moments.
func (h resultsQuery) byKey(q *search) string {
	below, _ := h.below()
	at, n := q.arg(below)+"::timestamptz", q.arg(h.limit+1)+"::int"
	oldest := `times[` + listedBefore(at) + ` - ` + n + ` + (SELECT coalesce(sum(results), 0)::int FROM lists WHERE results < 0)]`
	return `(
		WITH lists AS (
			SELECT *, sum(results) FILTER (WHERE results < 0 OR last_at < ` + at + `) OVER (ORDER BY solved_at DESC) AS since
			FROM ` + q.rowsOfKey(h.Filter, h.rest()) + `
		), reached AS (
			SELECT solved_at, results, job_ids[first:last], times[first:last] FROM lists, LATERAL (
				SELECT coalesce(` + listedBefore(oldest) + `, 0) + 1 AS first, coalesce(width_bucket(` + at + `, times), cardinality(job_ids)) AS last OFFSET 0
			) piece WHERE last_at >= (SELECT coalesce(max(solved_at), '-infinity') FROM lists WHERE since >= ` + n + `)
		)
		SELECT * FROM results WHERE job_id = ANY(ARRAY(
			SELECT job_id FROM (` + listedIn("reached") + `) r WHERE ` + h.bounds(q) + newestFirst + ` LIMIT ` + n + `)) OFFSET 0
	) r`
}

// resultsPage makes a page of the results r that some FROM clause gives.
func (s *Store) resultsPage(ctx context.Context, h resultsQuery, from func(*search) string) (model.Page[model.Job], error) {
	type entry struct {
		model.Job
		id int64
	}
	q := newSearch(h.Filter)
	sql := `
		SELECT ` + jobColumns + `, 'solved', NULL::json, r.job_id
		FROM (SELECT r.* FROM ` + from(q) + newestFirst + ` LIMIT ` + q.arg(h.limit+1) + `) r,
			LATERAL (SELECT * FROM jobs WHERE id = r.job_id OFFSET 0) j` + newestFirst
	var weight pageWeight
	entries, err := run(ctx, s, q, sql, func(row pgx.CollectableRow) (e entry, err error) {
		err = weight.scan(row, &e.Job, &e.id)
		return e, err
	})
	return page(entries, weight.limit(h.limit), func(e entry) model.Job { return e.Job }, func(e entry) string {
		return resultsCursor.format(e.SolvedAt.UnixMicro(), e.id)
	}), err
}

package store

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// sums_by_time counts results by their traits, other than a key, over periods of some widths.
// Triggers note every change to the results, and fold_changes adds those notes up.

const narrowest = 200 * time.Millisecond

var widths = []time.Duration{512 * day, 64 * day, 8 * day, day, time.Hour, 2 * time.Minute, 4 * time.Second, narrowest}

// sizesOf returns the sizes that a filter allows, if it names any: those above one and up to another.
func sizesOf(f model.Filter) (below, most int64, bySize bool) {
	most = math.MaxInt64
	for _, span := range f.Traits {
		if span.Trait == model.SizeTrait {
			below, most, bySize = max(below, span.Least-1), min(most, span.Most), true
		}
	}
	return below, max(most, below), bySize
}

// placeOf returns how many of the sizes that a row r of sums lists are at most some size.
func (q *search) placeOf(size int64) string {
	return q.fill(`width_bucket(greatest(-1, least(%s::bigint - base, %s))::int, r.sizes)`, size, math.MaxInt32)
}

// countUpTo returns its running total at some size. A long list is slow to open.
func (q *search) countUpTo(size int64) string {
	if size == math.MaxInt64 {
		return `(before + results)`
	}
	return `coalesce(up_to[` + q.placeOf(size) + `], before)`
}

// rowsOfSums is a FROM and a WHERE clause for the rows r of a stretch that match in all but size and key.
func (q *search) rowsOfSums(f model.Filter, s stretch) string {
	return `sums_by_time r WHERE ` + q.matchingBut(f, model.SizeTrait, model.KeyTrait) + ` AND width = ` + q.arg(s.width) + ` AND ` + q.during(s.period)
}

// counts selects rows r that together count the matches in some stretches: sums, or the results themselves where there is no width.
func (q *search) counts(f model.Filter, stretches []stretch, columns string) string {
	parts := []string{`SELECT ` + columns + `, 0 results FROM results r WHERE false AND ` + q.all()}
	for _, s := range stretches {
		var source string
		switch below, most, bySize := sizesOf(f); {
		case s.width == 0:
			source = `1 FROM results r WHERE ` + q.during(s.period) + ` AND ` + q.all()
		case bySize:
			source = q.countUpTo(most) + ` - ` + q.countUpTo(below) + ` FROM ` + q.rowsOfSums(f, s)
		default:
			source = `results FROM ` + q.rowsOfSums(f, s)
		}
		parts = append(parts, `SELECT `+columns+`, `+source)
	}
	return `(` + strings.Join(parts, " UNION ALL ") + `) r`
}

// groups selects the groups that have matches, or may have, in a period.
func (q *search) groups(f model.Filter, p period) string {
	parts := []string{`SELECT game, winners, players, misere, cells FROM results WHERE false`}
	for _, s := range (period{floor(p.from, narrowest), ceiling(p.to, narrowest)}).cut(widths) {
		sizes := `sizes`
		if below, most, bySize := sizesOf(f); bySize {
			sizes += `[` + q.placeOf(below) + ` + 1 : ` + q.placeOf(most) + `]`
		}
		parts = append(parts, `SELECT game, winners, players, misere, nullif(base + unnest(`+sizes+`), 0) FROM `+q.rowsOfSums(f, s))
	}
	return `SELECT DISTINCT ` + resultGroup + ` AS key, * FROM (` + strings.Join(parts, " UNION ALL ") + `) r WHERE ` + q.matchingBut(f, model.KeyTrait)
}

// lastPart returns the end of a period that has n matches and, as far as the sums can tell, not many more. With fewer it is the whole.
// It finds the row of time in which the count reaches n, and looks closer at that one for as long as it is crowded.
func (s *Store) lastPart(ctx context.Context, f model.Filter, p period, n int64) (period, error) {
	type row struct {
		From            time.Time
		Results, Needed int64
	}
	stretches, crowd := period{floor(p.from, widths[0]), floor(p.to, narrowest)}.cut(widths), 3*n
	for {
		q := newSearch(f)
		found, err := run(ctx, s, q, `
			SELECT * FROM (
				SELECT solved_at, sum(results)::bigint results, (`+q.arg(n)+` + sum(results) - sum(sum(results)) OVER (ORDER BY solved_at DESC))::bigint needed
				FROM `+q.counts(f, stretches, `r.solved_at`)+` GROUP BY 1
			) r WHERE results >= needed ORDER BY 1 DESC LIMIT 1`, pgx.RowToStructByPos[row])
		if err != nil || len(found) == 0 {
			return p, err
		}
		last := found[0]
		width := stretches[slices.IndexFunc(stretches, func(s stretch) bool { return last.From.Before(s.to) })].width
		if last.Results <= crowd || width == narrowest {
			return p.within(period{last.From, p.to}), nil
		}
		stretches, n = []stretch{{period{last.From, last.From.Add(width)}, widths[slices.Index(widths, width)+1]}}, last.Needed
	}
}

// foldStep is how many statements' changes one transaction adds to the sums.
const foldStep = 50

// FoldChanges brings the sums nearer to the results, and reports whether there may be more to do.
// Every fold rewrites the widest sums, so for as long as changes keep coming it waits for a whole step of them.
func (s *Store) FoldChanges(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	waiting, err := one[int64](ctx, s.pool, `SELECT coalesce(max(id) - min(id) + 1, 0) FROM result_changes`)
	if before := s.unfolded.Swap(waiting); err != nil || waiting == 0 || waiting < foldStep && waiting != before {
		return false, err
	}
	return s.fold(ctx)
}

func (s *Store) fold(ctx context.Context) (more bool, err error) {
	n, err := one[int](ctx, s.pool, `SELECT fold_changes($1)`, foldStep)
	return n == foldStep, err
}

// bringSumsUpToDate has the sums count all that was committed before the call. It reports false if they cannot
// be relied on: until the upgrade has counted the older results, or while Postgres takes no writes.
func (s *Store) bringSumsUpToDate(ctx context.Context) (current bool, err error) {
	if current, err = s.fullyMigrated(ctx); err == nil && current {
		err = repeat(ctx, s.fold)
	}
	if refusesWrites(err) {
		return false, nil
	}
	return current, err
}

func refusesWrites(err error) bool { return errors.Is(err, errReadOnly) || errors.Is(err, errDiskFull) }

package store

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"cairn/internal/model"
)

// sums_by_time counts results by their traits, other than a key, over periods of some widths.
// Triggers note every change to the results, and fold_changes adds those notes up.

const day = 24 * time.Hour

// widths descend, and each is a multiple of the next.
var widths = []time.Duration{32 * day, day, time.Hour, 2 * time.Minute, 4 * time.Second, 200 * time.Millisecond}

func floor(t time.Time, width time.Duration) time.Time {
	return time.UnixMicro(t.UnixMicro() / width.Microseconds() * width.Microseconds())
}

func (p period) within(other period) period {
	return period{slices.MaxFunc([]time.Time{p.from, other.from}, time.Time.Compare), slices.MinFunc([]time.Time{p.to, other.to}, time.Time.Compare)}
}

// cut divides a period into as few whole rows of sums as it can, and gives what is left over the width zero.
func (p period) cut(widths []time.Duration, take func(part period, width time.Duration)) {
	if !p.from.Before(p.to) {
		return
	}
	if len(widths) == 0 {
		take(p, 0)
		return
	}
	width := widths[0]
	whole := period{floor(p.from.Add(width-time.Nanosecond), width), floor(p.to, width)}
	if !whole.from.Before(whole.to) {
		p.cut(widths[1:], take)
		return
	}
	period{p.from, whole.from}.cut(widths[1:], take)
	take(whole, width)
	period{whole.to, p.to}.cut(widths[1:], take)
}

// sizePlaces returns where, in the lists of a row r of sums, the sizes that some traits allow lie: after one place, and up to another.
func (q *search) sizePlaces(traits model.Traits) (after, upTo string) {
	least, most := int64(1), int64(math.MaxInt64)
	for _, span := range traits {
		if span.Trait == model.SizeTrait {
			least, most = max(least, span.Least), min(most, span.Most)
		}
	}
	return q.fill(`width_bucket(%s::bigint, r.sizes)`, least-1), q.fill(`width_bucket(%s::bigint, r.sizes)`, max(most, least-1))
}

// rowsOfSums is a FROM and a WHERE clause for the rows r of one width that start in a period, and match in all but size.
func (q *search) rowsOfSums(f model.Filter, p period, width time.Duration) string {
	f.Traits = slices.DeleteFunc(slices.Clone(f.Traits), func(s model.Span) bool { return s.Trait == model.SizeTrait })
	return `sums_by_time r WHERE ` + strings.Join(append(q.conditionsOf(f), `width = `+q.arg(width), q.during(p)), " AND ")
}

// counts selects rows r that together count a search's results in a period: sums for
// the most of it, no wider than widest, and the results themselves at its edges.
func (q *search) counts(f model.Filter, p period, widest time.Duration, columns string) string {
	parts := []string{`SELECT ` + columns + `, 0 results FROM results r WHERE false AND ` + q.all()}
	p.cut(widths[slices.Index(widths, widest):], func(part period, width time.Duration) {
		var source string
		switch _, bySize := f.Traits.Value(model.SizeTrait); {
		case width == 0:
			source = `1 FROM results r WHERE ` + q.during(part) + ` AND ` + q.all()
		case bySize:
			after, upTo := q.sizePlaces(f.Traits)
			source = `coalesce(up_to[` + upTo + `], 0) - coalesce(up_to[` + after + `], 0) FROM ` + q.rowsOfSums(f, part, width)
		default:
			source = `results FROM ` + q.rowsOfSums(f, part, width)
		}
		parts = append(parts, `SELECT `+columns+`, `+source)
	})
	return `(` + strings.Join(parts, " UNION ALL ") + `) r`
}

// groups selects the groups that have matches, or may have, in a period.
func (q *search) groups(f model.Filter, p period) string {
	sizes := `r.sizes`
	if _, bySize := f.Traits.Value(model.SizeTrait); bySize {
		after, upTo := q.sizePlaces(f.Traits)
		sizes += `[` + after + ` + 1 : ` + upTo + `]`
	}
	return `SELECT DISTINCT ` + resultGroup + ` AS key FROM (
		SELECT r.*, nullif(unnest(` + sizes + `), 0) AS cells FROM ` + q.rowsOfSums(f, period{floor(p.from, widths[0]), p.to}, widths[0]) + `
	) r WHERE ` + q.all()
}

// foldStep is how many statements' changes one transaction adds to the sums.
const foldStep = 50

// FoldChanges brings the sums nearer to the results, and reports whether there may be more to do.
func (s *Store) FoldChanges(ctx context.Context) (more bool, err error) {
	if ready, err := s.fullyMigrated(ctx); err != nil || !ready {
		return false, err
	}
	n, err := one[int](ctx, s.pool, `SELECT fold_changes($1)`, foldStep)
	return n == foldStep, err
}

// bringSumsUpToDate has the sums count all that was committed before the call. It reports false if they cannot
// be relied on: until the upgrade has counted the older results, or while Postgres takes no writes.
func (s *Store) bringSumsUpToDate(ctx context.Context) (current bool, err error) {
	if current, err = s.fullyMigrated(ctx); err == nil && current {
		err = repeat(ctx, s.FoldChanges)
	}
	if refusesWrites(err) {
		return false, nil
	}
	return current, err
}

func refusesWrites(err error) bool { return errors.Is(err, errReadOnly) || errors.Is(err, errDiskFull) }

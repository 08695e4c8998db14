package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"cairn/internal/model"
)

// sums is a table that counts results by some of their traits, over periods of some widths.
// Triggers note every change to the results, and fold_changes adds those notes up.
type sums struct {
	table  string
	widths []time.Duration // descending, each a multiple of the next
}

const day = 24 * time.Hour

var (
	sumsByTime  = sums{"sums_by_time", []time.Duration{32 * day, day, time.Hour, 2 * time.Minute, 4 * time.Second, 200 * time.Millisecond}}
	sumsByGroup = sums{"sums_by_group", []time.Duration{day}}
)

// sumsFor returns the smallest table that has some traits, none of which is a key.
func sumsFor(traits model.Traits) sums {
	if slices.ContainsFunc(traits, func(s model.Span) bool { return s.Trait.Values != model.FewValues }) {
		return sumsByGroup
	}
	return sumsByTime
}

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

// counts selects rows r that together count a search's results in a period: sums for
// the most of it, no wider than widest, and the results themselves at its edges.
func (q *search) counts(from sums, p period, widest time.Duration, columns string) string {
	parts := []string{`SELECT ` + columns + `, results FROM ` + from.table + ` r WHERE false AND ` + q.all()}
	p.cut(slices.DeleteFunc(slices.Clone(from.widths), func(w time.Duration) bool { return w > widest }), func(part period, width time.Duration) {
		var source string
		switch byTime := from.table == sumsByTime.table; {
		case width > 0 && byTime:
			source = `results FROM sums_by_time r WHERE width = ` + q.arg(width) + ` AND ` + q.during(part)
		case width > 0:
			source = `results FROM ` + from.table + ` r WHERE ` + q.during(part)
		case byTime:
			source = `1 FROM results r WHERE ` + q.during(part)
		default:
			source = `1 FROM ` + q.inGroups(part)
		}
		parts = append(parts, `SELECT `+columns+`, `+source+` AND `+q.all())
	})
	return `(` + strings.Join(parts, " UNION ALL ") + `) r`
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

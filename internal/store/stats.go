package store

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
)

// StatsQuery asks for stats, and perhaps for a page of their groups.
type StatsQuery struct {
	model.Filter
	GroupBy model.GroupBy
	Cursor  string
	Limit   int
}

// count is how many results of one group had some winners.
type count struct {
	Key     *string // nil for those that are in no group
	Winners uint16
	Results int64
}

// counter counts results: by the sums if it can, and otherwise one by one.
type counter struct {
	*Store
	StatsQuery
	period period
	days   period // those that are counted apart, if the groups are days
	scope  *scope
	summed bool
}

// Stats sums up the results that a filter picks.
func (s *Store) Stats(ctx context.Context, query StatsQuery) (stats model.Stats, err error) {
	after, err := base64.RawURLEncoding.DecodeString(query.Cursor)
	if err != nil || model.CleanText(string(after)) != string(after) {
		return stats, errBadCursor
	}
	c := counter{Store: s, StatsQuery: query, period: periodOf(query.Since, query.Until)}
	if c.scope, err = s.scopeOf(ctx, query.Filter); err == nil && c.scope == nil {
		c.summed, err = s.bringSumsUpToDate(ctx)
	}
	if err != nil {
		return stats, err
	}
	var counts []count
	if c.GroupBy.Day {
		counts, err = c.countDays(ctx, string(after))
	} else {
		counts, err = c.count(ctx)
	}
	stats.Wins = map[string]int64{}
	for _, n := range counts {
		stats.Add(n.Winners, n.Results)
	}
	switch {
	case err != nil || c.GroupBy == (model.GroupBy{}):
	case c.GroupBy.Trait == model.KeyTrait:
		stats.GroupPage, err = c.keyedGroups(ctx, counts, string(after))
	default:
		stats.GroupPage = pageOfGroups(counts, string(after), c.Limit)
	}
	return stats, err
}

// key returns what r is counted under. The values of a key trait can be too many, so then it says only whether r has one.
func (c counter) key(q *search) string {
	switch by := c.GroupBy; {
	case by.Trait == model.KeyTrait:
		return `CASE WHEN r.` + by.Trait.With.Column + ` IS NOT NULL THEN '' END`
	case by.Trait != nil:
		return `r.` + by.Trait.Column
	case by.Game:
		return `r.game`
	case by.Day:
		return `CASE WHEN ` + q.during(c.days) + ` THEN date_bin('1 day', r.solved_at, 'epoch') END`
	}
	return `NULL::text`
}

// count returns all the counts.
func (c counter) count(ctx context.Context) ([]count, error) {
	q := newSearch(c.Filter)
	columns := func() string { return c.key(q) + ` AS key, r.winners` }
	var from string
	switch _, hasKey := c.Traits.Key(); {
	case !c.summed:
		from = `(SELECT ` + columns() + `, 1 results FROM ` + c.eachResult(q) + `) r`
	case hasKey && c.GroupBy.Day:
		from = c.daysOfKey(q)
	case hasKey:
		from = `(SELECT ` + columns() + `, ` + q.listedDuring(c.period) + ` results FROM ` + q.rowsOfKey(c.Filter, c.period) + `) r`
	default:
		from = q.counts(c.Filter, c.stretches(), columns())
	}
	text := `key::text`
	if c.GroupBy.Day {
		text = `to_char(key AT TIME ZONE 'UTC', 'YYYY-MM-DD')`
	}
	return run(ctx, c.Store, q, `SELECT `+text+`, winners, sum(results)::bigint FROM `+from+` GROUP BY key, winners HAVING sum(results) <> 0`, pgx.RowToStructByPos[count])
}

// stretches cuts the period into the widest sums that keep its days apart.
func (c counter) stretches() []stretch {
	return slices.Concat(
		c.period.within(period{always.from, c.days.from}).cut(widths),
		c.period.within(c.days).cut(widths[slices.Index(widths, day):]),
		c.period.within(period{c.days.to, always.to}).cut(widths))
}

// eachResult is a FROM and a WHERE clause for every result r that counts.
func (c counter) eachResult(q *search) string {
	switch {
	case c.scope != nil:
		return q.resultsOf(c.scope) + ` r WHERE ` + q.during(c.period) + ` AND ` + q.all()
	case c.summed:
		return q.inGroups(c.Filter, c.period) + ` AND ` + q.all()
	}
	return `results r WHERE ` + q.during(c.period) + ` AND ` + q.all()
}

func pageOfGroups(counts []count, after string, limit int) *model.GroupPage {
	byKey := map[string]*model.Group{}
	for _, n := range counts {
		if n.Key != nil && *n.Key > after {
			if byKey[*n.Key] == nil {
				byKey[*n.Key] = model.NewGroup(*n.Key)
			}
			byKey[*n.Key].Add(n.Winners, n.Results)
		}
	}
	p := page(slices.Sorted(maps.Keys(byKey)), limit, func(key string) model.Group { return *byKey[key] }, keyCursor)
	return &model.GroupPage{Groups: p.Data, Next: p.Next}
}

func keyCursor(key string) string { return base64.RawURLEncoding.EncodeToString([]byte(key)) }

package store

import (
	"context"
	"time"
)

// countDays returns all the counts, under their days for at least a page after some day. The other days have no key, and so need no sums of their own.
func (c counter) countDays(ctx context.Context, after string) ([]count, error) {
	if !c.summed {
		c.days = always
		return c.count(ctx)
	}
	rest := c.period
	if last, err := time.Parse(time.DateOnly, after); err == nil {
		rest = rest.within(period{last.Add(day), rest.to})
	}
	ends, err := one[[2]time.Time](ctx, c.pool, `
		SELECT ARRAY[coalesce(min(solved_at), $1), coalesce(max(solved_at), $1)] FROM results WHERE solved_at >= $1 AND solved_at < $2`, rest.from, rest.to)
	if err != nil {
		return nil, err
	}
	for days := c.Limit + 1; ; days *= 4 {
		c.days = period{floor(rest.from, day), floor(ends[0], day).UTC().AddDate(0, 0, days)}
		isLast := c.days.to.After(ends[1])
		if isLast {
			c.days.to = always.to
		}
		counts, err := c.count(ctx)
		if err != nil || isLast || pageOfGroups(counts, after, c.Limit).Next != nil {
			return counts, err
		}
	}
}

// daysOfKey selects counts r from the rows of the filter's key. It cuts each row into the days that are counted apart, and what lies before and after those.
func (c counter) daysOfKey(q *search) string {
	return `(SELECT piece.key, winners, ` + listedBetween("since", "until") + ` results FROM (SELECT * FROM ` + q.rowsOfKey(c.Filter, c.period) + `) r, LATERAL (` + q.fill(`
		SELECT day AS key, greatest(day, %[1]s) since, least(day + '24 hours', %[2]s) until FROM generate_series(
			greatest(date_bin('1 day', r.solved_at, 'epoch'), %[3]s), least(r.last_at, %[4]s::timestamptz - interval '1 microsecond'), '24 hours') day
		UNION ALL VALUES (NULL::timestamptz, %[1]s, least(%[2]s, %[3]s)), (NULL, greatest(%[1]s, %[4]s), %[2]s)`, c.period.from, c.period.to, c.days.from, c.days.to) + `
	) piece WHERE since < until) r`
}

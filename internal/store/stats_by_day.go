package store

import (
	"context"
	"time"
)

// countDays returns all the counts, under their days for at least a page after some day. The other days have no key, and so need no sums of their own.
func (c counter) countDays(ctx context.Context, after string) ([]count, error) {
	if _, hasKey := c.Traits.Key(); hasKey || !c.summed {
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

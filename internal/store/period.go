package store

import (
	"slices"
	"time"
)

const day = 24 * time.Hour

// period is the times from one up to another.
type period struct{ from, to time.Time }

// always holds every time that Cairn stores, and starts and ends where any row of sums does.
var always = period{time.Unix(0, 0), time.Unix(0, 0).AddDate(0, 0, 512*500)}

func periodOf(since, until time.Time) period {
	if until.IsZero() {
		until = always.to
	}
	return always.within(period{since, until})
}

func (p period) within(other period) period {
	return period{slices.MaxFunc([]time.Time{p.from, other.from}, time.Time.Compare), slices.MinFunc([]time.Time{p.to, other.to}, time.Time.Compare)}
}

// during returns the condition that r was solved in a period.
func (q *search) during(p period) string {
	return q.fill("r.solved_at >= %s AND r.solved_at < %s", p.from, p.to)
}

func floor(t time.Time, width time.Duration) time.Time {
	return time.UnixMicro(t.UnixMicro() / width.Microseconds() * width.Microseconds())
}

func ceiling(t time.Time, width time.Duration) time.Time {
	return floor(t.Add(width-time.Nanosecond), width)
}

// stretch is a period that starts and ends at multiples of a width. With no width, it is shorter than any.
type stretch struct {
	period
	width time.Duration
}

// cut divides a period into stretches, oldest first, which are as wide as they can be. The widths descend, and each is a multiple of the next.
func (p period) cut(widths []time.Duration) []stretch {
	if !p.from.Before(p.to) {
		return nil
	}
	if len(widths) == 0 {
		return []stretch{{period: p}}
	}
	whole := stretch{period{ceiling(p.from, widths[0]), floor(p.to, widths[0])}, widths[0]}
	if !whole.from.Before(whole.to) {
		return p.cut(widths[1:])
	}
	return slices.Concat(period{p.from, whole.from}.cut(widths[1:]), []stretch{whole}, period{whole.to, p.to}.cut(widths[1:]))
}

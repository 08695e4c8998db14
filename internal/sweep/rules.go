package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/solver/periods"
	"cairn/model"
)

// RulesKind is the sweep "rules": which sets of moves have the longest cycles?
var RulesKind = &Kind{
	Name:    "rules",
	Version: periods.Version,
	Open:    func(o model.SweepOptions) Sheet { return ruleSheet{o.RuleOptions} },
}

// AskRules checks the options of a rules sweep, and returns their question.
func AskRules(p RulesParams, maxRows int64) (*Question, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	o := model.RuleOptions(p)
	o.MinMove = max(o.MinMove, o.Size) // The largest of n distinct moves is at least n.
	rows := ruleSheet{&o}.family().Count()
	const format = "sweep rules min_move=%d max_move=%d size=%d sequence=%s misere=%t max_steps=%d\n"
	text := fmt.Appendf(nil, format, o.MinMove, o.MaxMove, o.Size, o.Sequence, o.Misere, o.MaxSteps)
	q := &Question{
		Kind:    RulesKind,
		Options: model.SweepOptions{RuleOptions: &o},
		Hash:    sha256.Sum256(text),
		Rows:    rows.Int64(),
		Memory:  1 << 20,
		RowTime: 200 * time.Nanosecond,
		Grain:   1,
	}
	return q, CheckRows(rows, maxRows)
}

func (p RulesParams) check() error {
	outOfBounds := cmp.Or(
		checkNumber("min_move", p.MinMove),
		checkOptional("max_move", p.MaxMove),
		checkOptional("size", p.Size),
		checkNumber("max_steps", p.MaxSteps),
	)
	switch {
	case outOfBounds != nil:
		return outOfBounds
	case p.MaxMove == 0:
		return badOption("max_move", "give the largest move, up to %d", periods.MaxMove)
	case p.MinMove > p.MaxMove:
		return badOption("min_move", "%d is over max_move, %d", p.MinMove, p.MaxMove)
	case p.Size > p.MaxMove:
		return badOption("size", "no set has %d moves that are all %d or less", p.Size, p.MaxMove)
	case p.Sequence != "outcome" && p.Sequence != "nim":
		return badOption("sequence", "expected outcome or nim")
	case p.Sequence == "nim" && p.Misere:
		return badOption("misere", "nim values are those of normal play; misere goes with sequence=outcome")
	}
	return nil
}

// ruleSheet packs a row as its period and its start. The period is zero if the set was given up.
// The moves are not stored, since they follow from the index.
type ruleSheet struct{ *model.RuleOptions }

func (s ruleSheet) family() periods.Family {
	return periods.Family{Least: s.MinMove, Most: s.MaxMove, Size: s.Size}
}

func (s ruleSheet) Prepare([]byte) (Solver, error) { return s, nil }

func (ruleSheet) Grain() int64 { return 1 }

func (s ruleSheet) Solve(ctx context.Context, p *Part, to int64, enough func() bool) error {
	finder := periods.Finder{Nim: s.Sequence == "nim", Misere: s.Misere, MaxSteps: s.MaxSteps}
	family := s.family()
	var longest [periods.MaxMove + 1]int64
	var work int64 // heaps since the last look at the clock
	defer func() { p.Best = s.Best(p.Best) }()
	for moves := family.At(p.Next); p.Next < to; moves = family.Next(moves) {
		c, err := finder.Find(ctx, moves)
		if err != nil {
			return err
		}
		if largest := moves[len(moves)-1]; c.Period > longest[largest] {
			longest[largest] = c.Period
			p.Best = append(p.Best, ruleRow(p.Next, moves, c))
		} else if c.Period == 0 {
			p.GivenUp++
			work += s.MaxSteps
		}
		p.Add(c.Period, c.Start)
		work += c.Start + c.Period + 100
		if work > 1<<20 {
			work = 0
			if ctx.Err() != nil || enough() {
				return ctx.Err()
			}
		}
	}
	return nil
}

func ruleRow(index int64, moves []int, c periods.Cycle) model.Row {
	r := &model.RuleRow{Moves: slices.Clone(moves)}
	if c.Period > 0 {
		r.Start, r.Period = new(c.Start), new(c.Period)
	}
	return model.Row{Index: index, RuleRow: r}
}

func (s ruleSheet) Rows(c Chunk, from int64) iter.Seq[model.Row] {
	return func(yield func(model.Row) bool) {
		c := c // Next uses the chunk up, so each iteration needs its own copy.
		family := s.family()
		moves := family.At(c.First)
		for index := c.First; index < c.First+c.Rows; index++ {
			period := c.Next()
			start := c.Next()
			if index >= from && !yield(ruleRow(index, moves, periods.Cycle{Start: start, Period: period})) {
				return
			}
			moves = family.Next(moves)
		}
	}
}

// Best keeps, for each largest move, the first row with the longest period.
func (ruleSheet) Best(rows []model.Row) []model.Row {
	largest := func(r model.Row) int { return r.Moves[len(r.Moves)-1] }
	slices.SortFunc(rows, func(a, b model.Row) int {
		return cmp.Or(
			cmp.Compare(largest(a), largest(b)),
			cmp.Compare(*b.Period, *a.Period),
			cmp.Compare(a.Index, b.Index),
		)
	})
	return slices.CompactFunc(rows, func(a, b model.Row) bool { return largest(a) == largest(b) })
}

func (s ruleSheet) Warnings(sum Summary) []model.Warning {
	if sum.GivenUp == 0 {
		return nil
	}
	const format = "gave up %s whose start, period and largest move add up to more than %s (max_steps); " +
		"a longer period may be among them"
	message := fmt.Sprintf(format, game.Counted(sum.GivenUp, "set"), humanize.Comma(s.MaxSteps))
	return []model.Warning{{Code: "given_up", Message: message}}
}

package sweep

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"cairn/internal/solver/placing"
	"cairn/model"
)

// mapSheet packs a row as the cell of each placed castle, and then each territory. Under any_order, the worst spread
// between the largest territory and the smallest follows.
type mapSheet struct{ *model.MapOptions }

func (s mapSheet) pack(p *Part, l placing.Layout) {
	numbers := make([]int64, 0, 2*model.MaxPlayers+1)
	for _, castle := range l.Castles {
		numbers = append(numbers, int64(castle.Y*s.Width+castle.X))
	}
	for _, territory := range l.Territories {
		numbers = append(numbers, int64(territory))
	}
	if s.AnyOrder {
		numbers = append(numbers, int64(l.Spread))
	}
	p.Add(numbers...)
}

func (s mapSheet) unpack(c *Chunk) *model.LayoutRow {
	l := &model.LayoutRow{Castles: make([]model.Castle, len(s.Place)), Territories: make([]int64, len(s.Speeds))}
	for i, player := range s.Place {
		cell := int(c.Next())
		l.Castles[i] = model.Castle{Player: player, X: cell % s.Width, Y: cell / s.Width}
	}
	var claimed int64
	for i := range l.Territories {
		l.Territories[i] = c.Next()
		claimed += l.Territories[i]
	}
	spread := slices.Max(l.Territories) - slices.Min(l.Territories)
	if s.AnyOrder {
		spread = c.Next()
	}
	l.Unclaimed = int64(s.OpenCells) - claimed
	l.Unfairness = math.Round(1e6*float64(spread)*float64(len(s.Speeds))/float64(claimed)) / 1e6
	return l
}

func (s mapSheet) Rows(c Chunk, from int64) iter.Seq[model.Row] {
	return func(yield func(model.Row) bool) {
		c := c // Next uses the chunk up, so each iteration needs its own copy.
		for index := c.First; index < c.First+c.Rows; index++ {
			l := s.unpack(&c)
			if index >= from && !yield(model.Row{Index: index, LayoutRow: l}) {
				return
			}
		}
	}
}

func (mapSheet) Warnings(Summary) []model.Warning { return nil }

func fairer(a, b model.Row) int {
	return cmp.Or(cmp.Compare(a.Unfairness, b.Unfairness), cmp.Compare(a.Index, b.Index))
}

// near is how far apart, in x and in y, two castles may be and still count as the same place.
const near = 5

// repeats reports whether each castle of a row is near some castle of one of the listed rows.
func repeats(listed []model.Row, row model.Row) bool {
	return slices.ContainsFunc(listed, func(better model.Row) bool {
		for _, a := range row.Castles {
			isNear := func(b model.Castle) bool { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) <= near }
			if !slices.ContainsFunc(better.Castles, isNear) {
				return false
			}
		}
		return true
	})
}

// extend adds rows to a list, the fairest first, until it has Top of them. It skips a row that repeats a listed one.
func (s mapSheet) extend(listed, rows []model.Row) []model.Row {
	slices.SortFunc(rows, fairer)
	for _, row := range rows {
		if len(listed) < s.Top && !repeats(listed, row) {
			listed = append(listed, row)
		}
	}
	return listed
}

func (s mapSheet) Best(rows []model.Row) []model.Row { return s.extend(nil, rows) }

// Rechoose implements [Rechooser]. To bound its memory, it keeps only the fairest rows of a pass over the chunks.
// It makes another pass if those do not fill the list, which is rare.
func (s mapSheet) Rechoose(all Chunks) (listed []model.Row, err error) {
	held := (2*near + 1) * (2*near + 1) * s.Top
	for more := true; more && len(listed) < s.Top; {
		var kept []model.Row
		more = false
		for row, err := range RowsOf(s, all, 0) {
			if err != nil {
				return nil, err
			}
			if more && fairer(row, kept[held-1]) > 0 || repeats(listed, row) {
				continue
			}
			kept = append(kept, row)
			if len(kept) == 2*held {
				slices.SortFunc(kept, fairer)
				kept = kept[:held]
				more = true
			}
		}
		listed = s.extend(listed, kept)
	}
	return listed, nil
}

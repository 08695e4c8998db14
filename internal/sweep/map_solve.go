package sweep

import (
	"context"
	"math"
	"time"

	"cairn/internal/game"
	"cairn/internal/solver/placing"
	"cairn/model"
)

// mapSolver is a sheet together with its map, made ready for playing.
type mapSolver struct {
	mapSheet
	site *placing.Site
}

// Prepare sets no limit on the search for a first layout: the question was accepted, so there is one to find.
func (s mapSheet) Prepare(cells []byte) (Solver, error) { return s.prepare(cells, math.MaxInt) }

func (s mapSheet) prepare(cells []byte, maxWalked int) (*mapSolver, error) {
	kinds, _ := game.ScanCells(cells)
	if len(cells) != s.Width*s.Height || kinds&^game.CastleKinds(len(s.Speeds)) != 0 {
		return nil, game.ErrNotCanonical
	}
	m := placing.NewMap(s.Width, s.Height)
	m.Speeds = s.Speeds
	for y := range s.Height {
		copy(m.Row(y), cells[y*s.Width:])
	}
	brief := placing.Brief{Placed: s.Place, Step: s.Step, Clearance: s.Clearance, Apart: s.Apart, AnyOrder: s.AnyOrder}
	site, err := placing.NewSiteWithin(m, brief, maxWalked)
	return &mapSolver{s, site}, err
}

func (s *mapSolver) rows() int64 {
	switch len(s.Place) {
	case 0:
		return 1
	case 1:
		return int64(s.site.Spots())
	}
	return s.Tries
}

func (s *mapSolver) rowTime() time.Duration {
	perLayout := time.Duration(s.OpenCells) * time.Duration(s.site.Orders()) * time.Nanosecond
	if len(s.Place) > 1 {
		return 500 * perLayout * time.Duration(len(s.Place))
	}
	return perLayout
}

// Grain is some lines of the map, because castles that are close share their work.
// It is fewer lines if they would take long.
func (s *mapSolver) Grain() int64 {
	if len(s.Place) != 1 || s.site.OneByOne() {
		return 1
	}
	perLine := s.rows()*int64(s.Step)/int64(s.Height) + 1
	each := max(s.rowTime(), 1)
	rows := min(max(int64(Turn/2/each), 8*perLine), 32*perLine, int64(time.Minute/each), 1<<15)
	return max(rows, 2*placing.Lanes)
}

func (s *mapSolver) Solve(ctx context.Context, p *Part, to int64, enough func() bool) (err error) {
	table := s.site.NewTable(ctx)
	for more := true; more && err == nil; more = p.Next < to && !enough() {
		if len(s.Place) == 1 {
			err = table.TrySpots(int(p.Next), int(min(p.Next+s.Grain(), to)), func(l placing.Layout) { s.pack(p, l) })
			continue
		}
		var l placing.Layout
		l, err = table.Search(uint64(s.Seed), uint64(p.Next))
		if err == nil {
			s.pack(p, l)
		}
	}
	p.Best, _ = s.Rechoose(InMemory(p.Chunks)) // Chunks in memory cannot fail to be read.
	return err
}

// RowAt returns the index of the first row at a cell or after it, in a sweep of one placed player.
func RowAt(o *model.MapOptions, cells []byte, x, y int) (int64, error) {
	s, err := mapSheet{o}.prepare(cells, maxWalkedToAsk)
	if err != nil {
		return 0, err
	}
	return int64(s.site.SpotAt(placing.Point{X: x, Y: y})), nil
}

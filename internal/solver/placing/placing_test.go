package placing

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"cairn/internal/solver/expansion"
	"cairn/internal/solver/expansion/shapes"
)

// drawMap returns a map of some shape, on which the placed players have no castle and the others a few.
func drawMap(t *rapid.T, placed int) (*Map, []int) {
	side := rapid.OneOf(rapid.IntRange(1, 9), rapid.IntRange(10, 40), rapid.SampledFrom([]int{63, 64, 65, 75}))
	m := NewMap(side.Draw(t, "width"), min(side.Draw(t, "height"), 50))
	shape := rapid.SampledFrom([]string{"open", "scatter", "rooms", "maze", "snake"}).Draw(t, "shape")
	grid := shapes.New(shape, max(m.Height, 9), max(m.Width, 9), rapid.Uint64().Draw(t, "seed")).Grid
	for y := range m.Height {
		for x, c := range grid[y][:m.Width] {
			if c != Wall {
				m.Row(y)[x] = Open
			}
		}
	}
	var free []Point
	for i := range m.Width * m.Height {
		free = append(free, Point{i % m.Width, i / m.Width})
	}
	speed := rapid.SampledFrom([]int64{1, 1, 2, 3, 7, 1e9})
	m.Speeds = rapid.SliceOfN(speed, max(placed, 1), min(placed+len(free), 9)).Draw(t, "speeds")
	players := rapid.Permutation([]int{1, 2, 3, 4, 5, 6, 7, 8, 9}[:len(m.Speeds)]).Draw(t, "players")
	owners := slices.Clone(players[placed:])
	for _, player := range players[placed:] {
		if len(owners) < len(free) && rapid.Bool().Draw(t, "second castle") {
			owners = append(owners, player)
		}
	}
	for _, player := range owners {
		i := rapid.IntRange(0, len(free)-1).Draw(t, "cell")
		m.Row(free[i].Y)[free[i].X] = byte('0' + player)
		free = slices.Delete(free, i, i+1)
	}
	return m, slices.Sorted(slices.Values(players[:placed]))
}

// ordinary plays a layout with the solver of stored boards, renumbering the players for each turn order.
func ordinary(s *Site, castles []Point) Layout {
	l := Layout{Castles: castles}
	for n, order := range s.orders {
		board := expansion.Board{Limit: 1 << 28}
		speeds := make([]int64, len(order))
		for turn, player := range order {
			speeds[turn] = s.Speeds[player]
		}
		board.Begin(expansion.Header{Rows: s.Height, Cols: s.Width, Speeds: speeds})
		for y := range s.Height {
			row := slices.Clone(s.Row(y))
			for i, c := range castles {
				if c.Y == y {
					row[c.X] = byte('0' + s.Placed[i])
				}
			}
			for x, c := range row {
				if c > '0' {
					row[x] = byte('1' + slices.Index(order, int(c-'1')))
				}
			}
			board.Row(row)
		}
		result, _ := board.Solve(context.Background())
		l.Spread = max(l.Spread, int32(slices.Max(result.Territories)-slices.Min(result.Territories)))
		for i := 0; n == 0 && i < len(order); i++ {
			l.Territories = append(l.Territories, int32(result.Territories[i]))
		}
	}
	return l
}

// steps returns the distance on foot from a cell to each that it can reach.
func steps(m *Map, from Point) map[Point]int {
	found := map[Point]int{from: 0}
	for queue := []Point{from}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for _, next := range []Point{{p.X + 1, p.Y}, {p.X - 1, p.Y}, {p.X, p.Y + 1}, {p.X, p.Y - 1}} {
			if _, known := found[next]; !known && !walled(m, next) {
				found[next] = found[p] + 1
				queue = append(queue, next)
			}
		}
	}
	return found
}

func walled(m *Map, p Point) bool {
	return p.X < 0 || p.Y < 0 || p.X >= m.Width || p.Y >= m.Height || m.Row(p.Y)[p.X] == Wall
}

// allowed lists the cells on which a brief lets a castle stand, straight from its wording.
func allowed(m *Map, b Brief) (spots []Point) {
	var all []Point
	var castles []map[Point]int
	for y := range m.Height {
		for x, c := range m.Row(y) {
			if c > '0' {
				castles = append(castles, steps(m, Point{x, y}))
			} else if c == Open {
				all = append(all, Point{x, y})
			}
		}
	}
	regions := castles
	seen := map[Point]bool{}
	for _, p := range all {
		if len(castles) == 0 && !seen[p] {
			region := steps(m, p)
			for p := range region {
				seen[p] = true
			}
			if len(regions) == 0 || len(region) > len(regions[0]) {
				regions = []map[Point]int{region}
			}
		}
	}
	return slices.DeleteFunc(all, func(p Point) bool {
		for i := range (2*b.Clearance + 1) * (2*b.Clearance + 1) {
			if walled(m, Point{p.X - b.Clearance + i%(2*b.Clearance+1), p.Y - b.Clearance + i/(2*b.Clearance+1)}) {
				return true
			}
		}
		within := func(most int) func(map[Point]int) bool {
			return func(from map[Point]int) bool {
				n, reached := from[p]
				return reached && n < most
			}
		}
		return p.X%b.Step != 0 || p.Y%b.Step != 0 || !slices.ContainsFunc(regions, within(anyDistance)) ||
			slices.ContainsFunc(castles, within(b.Apart))
	})
}

func drawBrief(t *rapid.T, m *Map, placed []int) Brief {
	often := func(usual int, others ...int) int {
		return rapid.SampledFrom(append(others, usual, usual, usual)).Draw(t, "constraint")
	}
	return Brief{
		Placed:    placed,
		Step:      often(1, 2, 3),
		Clearance: often(0, 1, 2),
		Apart:     often(1, 2, 6),
		AnyOrder:  len(m.Speeds) != 5 && len(m.cells) < 1000 && rapid.Bool().Draw(t, "any order"),
	}
}

func TestEveryPathGivesTheOrdinarySolversAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, placed := drawMap(t, 1)
		b := drawBrief(t, m, placed)
		spots := allowed(m, b)
		s, err := NewSite(m, b)
		if _, none := errors.AsType[*NoPlace](err); none != (len(spots) == 0) {
			t.Fatalf("got %v for %d spots", err, len(spots))
		} else if none {
			return
		}
		from := rapid.IntRange(0, len(spots)-1).Draw(t, "from")
		to := min(from+300, len(spots))
		var want []Layout
		for _, p := range spots[from:to] {
			want = append(want, ordinary(s, []Point{p}))
		}
		whole := *s
		whole.deadEnds = nil
		ctx := context.Background()
		tables := map[string]*Table{
			"lanes":        {arena: s.newArena(ctx, fastest())},
			"plain lanes":  {arena: s.newArena(ctx, plain)},
			"no dead ends": {arena: whole.newArena(ctx, fastest())},
			"slant":        {slant: s.newSlant(ctx, fastest())},
			"plain slant":  {slant: s.newSlant(ctx, plain)},
		}
		for path, table := range tables {
			i := 0
			err := table.TrySpots(from, to, func(got Layout) {
				if !slices.Equal(got.Castles, want[i].Castles) || !slices.Equal(got.Territories, want[i].Territories) ||
					got.Spread != want[i].Spread {
					t.Fatalf("%s: got %v, want %v", path, got, want[i])
				}
				i++
			})
			if err != nil || i != len(want) || s.Spots() != len(spots) {
				t.Fatalf("%s: got %d layouts of %d spots, and %v", path, i, s.Spots(), err)
			}
		}
	})
}

// drawSite draws maps and briefs until one has room for its castles.
func drawSite(t *rapid.T) (*Map, *Site) {
	for {
		m, placed := drawMap(t, rapid.SampledFrom([]int{0, 2, 2, 3}).Draw(t, "placed"))
		s, err := NewSite(m, drawBrief(t, m, placed))
		if err == nil {
			return m, s
		} else if _, none := errors.AsType[*NoPlace](err); !none {
			t.Fatal(err)
		}
	}
}

func TestASearchKeepsTheBriefAndDependsOnItsSeedAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, s := drawSite(t)
		used := s.NewTable(context.Background())
		_, _ = used.Search(1, 1)
		got, _ := used.Search(1, 2)
		fresh, _ := (&Table{arena: s.newArena(context.Background(), plain)}).Search(1, 2)
		if diff := cmp.Diff(ordinary(s, fresh.Castles), got); diff != "" {
			t.Fatal(diff)
		}
		for i, castle := range got.Castles {
			for _, other := range got.Castles[:i] {
				if n, reached := steps(m, castle)[other]; reached && n < s.Apart {
					t.Fatalf("%v are not %d apart", got.Castles, s.Apart)
				}
			}
			if !slices.Contains(allowed(m, s.Brief), castle) {
				t.Fatalf("%v is not allowed", castle)
			}
		}
	})
}

func openMap(width, height, players int) *Map {
	m := NewMap(width, height)
	m.Speeds = slices.Repeat([]int64{1}, players)
	for y := range height {
		copy(m.Row(y), bytes.Repeat([]byte{Open}, width))
	}
	return m
}

func TestTheTightestLayoutIsFound(t *testing.T) {
	s, err := NewSite(openMap(21, 21, 4), Brief{[]int{1, 2, 3, 4}, 1, 0, 20, true})
	if err != nil {
		t.Fatal(err)
	}
	if l, _ := s.NewTable(t.Context()).Search(1, 0); l.Spread > 21 {
		t.Errorf("got %+v", l)
	}
	_, err = NewSite(openMap(21, 21, 4), Brief{[]int{1, 2, 3, 4}, 1, 0, 41, true})
	if none, _ := errors.AsType[*NoPlace](err); none == nil || none.Constraint != "apart" {
		t.Errorf("got %v", err)
	}
}

func TestTurnOrders(t *testing.T) {
	for players, want := range map[int]int{1: 1, 3: 6, 5: 120, 6: 6, 9: 9} {
		orders := turnOrders(players, true)
		given := orders[0]
		slices.SortFunc(orders, slices.Compare)
		if len(slices.CompactFunc(orders, slices.Equal)) != want || !slices.IsSorted(given) ||
			len(turnOrders(players, false)) != 1 {
			t.Errorf("%d players: got %v", players, orders)
		}
	}
}

func TestCountsOfALargeMapAndItsCancelling(t *testing.T) {
	m := openMap(600, 500, 3)
	m.Speeds[2] = 2
	m.Row(0)[0] = '1'
	m.Row(450)[550] = '3'
	s, _ := NewSite(m, Brief{[]int{2}, 1, 0, 1, false})
	from := rand.New(rand.NewPCG(1, 1)).IntN(s.Spots() - 3)
	ctx, cancel := context.WithCancel(t.Context())
	tables := []*Table{{arena: s.newArena(ctx, fastest())}, {slant: s.newSlant(ctx, fastest())}}
	for _, table := range tables {
		err := table.TrySpots(from, from+3, func(got Layout) {
			if diff := cmp.Diff(ordinary(s, got.Castles), got); diff != "" {
				t.Error(diff)
			}
		})
		if err != nil {
			t.Error(err)
		}
	}
	cancel()
	for _, table := range tables {
		if err := table.TrySpots(0, s.Spots(), nil); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v when cancelled", err)
		}
	}
}

// The plain kernels check bounds, so this shows that the vector ones stay within the margin too.
func TestASlantHoldsEveryShapeOfMap(t *testing.T) {
	sides := []int{1, 2, 15, 16, 17, 31, 32, 33, 47, 48, 63, 64, 65, 95, 96, 129}
	for _, width := range sides {
		for _, height := range sides[1:] {
			for _, corner := range []Point{{0, 0}, {width - 1, 0}, {0, height - 1}, {width - 1, height - 1}} {
				m := openMap(width, height, 2)
				m.Speeds[0] = 1e9
				m.Row(corner.Y)[corner.X] = '1'
				s, _ := NewSite(m, Brief{[]int{2}, 1, 0, 1, false})
				want := ordinary(s, []Point{s.point(s.spots[0])})
				_ = s.newSlant(t.Context(), plain).trySpots(0, 1, func(got Layout) {
					if diff := cmp.Diff(want, got); diff != "" {
						t.Errorf("%dx%d: %s", width, height, diff)
					}
				})
			}
		}
	}
}

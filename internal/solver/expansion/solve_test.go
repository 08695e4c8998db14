package expansion

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"cairn/internal/solver"
	"cairn/internal/solver/expansion/shapes"
)

const roomy = 1 << 30

func header(game shapes.Board) Header { return Header{len(game.Grid), len(game.Grid[0]), game.Speeds} }

func load(b *Board, game shapes.Board) *Board {
	b.Begin(header(game))
	for _, row := range game.Grid {
		b.Row(row)
	}
	return b
}

func drawGame(t *rapid.T) shapes.Board {
	rows, cols := rapid.IntRange(1, 34).Draw(t, "rows"), rapid.IntRange(1, 34).Draw(t, "cols")
	speed := rapid.OneOf(rapid.Int64Range(1, 4), rapid.Int64Range(1, 1e9))
	game := shapes.Board{Speeds: rapid.SliceOfN(speed, 1, MaxPlayers).Draw(t, "speeds")}
	terrain := rapid.SampledFrom([]string{".", "...#", ".#"}).Draw(t, "terrain")
	for range rows {
		game.Grid = append(game.Grid, rapid.SliceOfN(rapid.SampledFrom([]byte(terrain)), cols, cols).Draw(t, "row"))
	}
	for i, at := range rapid.SliceOfN(rapid.IntRange(0, rows*cols-1), len(game.Speeds), 40).Draw(t, "castles") {
		game.Grid[at/cols][at%cols] = byte('1' + i%len(game.Speeds))
	}
	return game
}

func TestSolveAgreesWithTheRules(t *testing.T) {
	reused := &Board{Limit: roomy}
	rapid.Check(t, func(t *rapid.T) {
		game := drawGame(t)
		want, _, _ := reference(game.Speeds, game.Grid)
		if got, err := load(reused, game).Solve(context.Background()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestReplayReportsEachClaimInItsRound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		game := drawGame(t)
		_, want, grid := reference(game.Speeds, game.Grid)
		got := map[[2]int]int64{}
		watch := func(round int64, player, row, col int) {
			got[[2]int{row, col}] = round
			if grid[row][col] != byte('0'+player) {
				t.Fatalf("cell %d,%d went to player %d, want %c", row, col, player, grid[row][col])
			}
		}
		_, err := load(&Board{Limit: roomy}, game).Replay(context.Background(), watch)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestOverflowingFrontiersAgreeWithTheRules(t *testing.T) {
	for _, shape := range slices.Concat(shapes.Standard, shapes.Hostile) {
		for seed := range uint64(3) {
			game := shapes.New(shape, 41, 53, seed)
			b := &Board{Limit: roomy}
			b.Begin(header(game))
			b.layout.frontier = 1 + int(seed)
			for _, row := range game.Grid {
				b.Row(row)
			}
			want, _, _ := reference(game.Speeds, game.Grid)
			if got, err := b.Solve(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, seed %d: got %v, %v; want %v", shape, seed, got, err, want)
			}
		}
	}
}

func TestThinBoards(t *testing.T) {
	const length = 1_000_000
	line := slices.Concat([]byte("1"), slices.Repeat([]byte("."), length-2), []byte("2"))
	b := &Board{Limit: 16 << 20}
	for _, grid := range [][][]byte{{line}, slices.Collect(slices.Chunk(line, 1))} {
		got, err := load(b, shapes.Board{Speeds: []int64{1, 2}, Grid: grid}).Solve(t.Context())
		if want := []int64{333_334, 666_666}; err != nil || !slices.Equal(got.Territories, want) {
			t.Errorf("%d rows: got %v, %v; want %v", len(grid), got, err, want)
		}
	}
}

func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestSolveStaysWithinItsLimitOrSaysWhatItNeeds(t *testing.T) {
	for _, shape := range []string{"crowded", "sprinkled", "fractal"} {
		game := shapes.New(shape, 2048, 2048, 1)
		_, err := load(&Board{Limit: Estimate(header(game), 9)}, game).Solve(t.Context())
		tooLarge, ok := errors.AsType[*solver.MemoryError](err)
		if !ok {
			t.Fatalf("%s under an ordinary board's limit: got %v, want a MemoryError", shape, err)
		}
		used := allocated(func() { _, err = load(&Board{Limit: tooLarge.Need}, game).Solve(t.Context()) })
		if pageRounding := int64(128 << 10); err != nil || used > tooLarge.Need+pageRounding {
			t.Errorf("%s: allocated %d under a limit of %d: %v", shape, used, tooLarge.Need, err)
		}
	}
}

func TestAHeaderAloneAllocatesLittle(t *testing.T) {
	b := &Board{Limit: roomy}
	if used := allocated(func() { b.Begin(Header{30_000, 30_000, []int64{1}}) }); used > 2<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestSolveStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, shape := range []string{"open", "snake"} {
		board := load(&Board{Limit: roomy}, shapes.New(shape, 1500, 1500, 1))
		if _, err := board.Solve(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", shape, err)
		}
	}
}

func TestWinnersShareTheLargestTerritory(t *testing.T) {
	if got := (Result{Territories: []int64{4, 7, 1, 7}}).Winners(); !slices.Equal(got, []int{2, 4}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkSolve(b *testing.B) {
	run := func(name string, game shapes.Board) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			board := &Board{Limit: roomy}
			for b.Loop() {
				if _, err := load(board, game).Solve(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("16x16", shapes.New("scatter", 16, 16, 1))
	for _, shape := range slices.Concat(shapes.Standard, shapes.Hostile) {
		run(shape, shapes.New(shape, 8000, 8000, 1))
	}
}

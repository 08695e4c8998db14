// Package toy tests how builds that differ in their games and solvers work together. The test binary plays the three
// programs, with a toy game that the real ones do not know, at any version of its solver.
package toy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"cairn/internal/cli"
	"cairn/internal/game"
	"cairn/internal/program"
	"cairn/internal/server"
	"cairn/internal/sweep"
	"cairn/model"
	h "cairn/test/harness"
)

// installCoins turns the game of several heaps into the toy game "coins", which so needs no reader of its own.
// In "heaps=N", the players take one of N coins in turn, and whoever takes the last wins.
func installCoins(version int) {
	heaps := *game.HeapsType
	*game.HeapsType = game.Type{
		Name:      "coins",
		Version:   version,
		NewSolver: func(limit int64) game.Solver { return solver{heaps.NewSolver(limit), version} },
		Input:     model.HeapsInput{},
		Result:    result{},
		Summary:   func(job model.Job) string { return game.Counted(coinsOf(job), "coin") },
		Columns:   []string{"coins", "turns"},
		Cells: func(job model.Job) map[string]any {
			return map[string]any{"coins": coinsOf(job), "turns": model.ResultOf[result](job).Turns}
		},
	}
	game.All = game.Table{game.BoardType, game.StonesType, game.RangeType, game.HeapsType} // A new game comes last.
}

func coinsOf(job model.Job) int64 { return model.InputOf[model.HeapsInput](job).Heaps[0] }

type result struct {
	model.Verdict
	Turns int `json:"turns"`
}

// solver reads a text as the solver of heaps does, and solves it as a game of coins.
type solver struct {
	game.Solver
	version int
}

// Solve gives each player one turn too many at version 1, and panics at 13 coins.
func (s solver) Solve(_ context.Context, games []game.Game) (outcomes []game.Outcome) {
	for _, g := range games {
		coins := int(g.(game.Heaps).Heaps[0])
		if coins == 13 {
			panic("unlucky")
		}
		verdict := model.Verdict{Answer: []string{"second", "first"}[coins%2], Winners: []int{2 - coins%2}}
		value := result{verdict, coins + 2*(2-s.version)}
		outcomes = append(outcomes, game.Outcome{Result: model.Result{Verdict: verdict, Value: value}})
	}
	return outcomes
}

// TestMain acts as one of the programs if the binary is called as PROGRAM@VERSION.
func TestMain(m *testing.M) {
	name, suffix, isProgram := strings.Cut(filepath.Base(os.Args[0]), "@")
	if !isProgram {
		h.Main(m)
		return
	}
	version, err := strconv.Atoi(suffix)
	if err != nil {
		panic(err)
	}
	installCoins(version)
	sweep.RulesKind.Version = version
	if name == "cairn" {
		os.Exit(cli.Main())
	}
	servers := map[string]any{"cairn-api": &server.API{}, "cairn-worker": &server.Worker{}}
	os.Exit(program.Main(name, "", servers[name], kong.DefaultEnvars("CAIRN")))
}

// knowing returns the cluster with programs that know the toy at a version.
func knowing(t *testing.T, c *h.Cluster, version int) *h.Cluster {
	return c.Using(func(name string) string {
		path := filepath.Join(t.TempDir(), fmt.Sprintf("%s@%d", name, version))
		h.Check(t, os.Symlink(h.Must(os.Executable())(t), path))
		return path
	})
}

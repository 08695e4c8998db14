// Package toy proves that a game needs nothing of Cairn but its entry in the table.
// The test binary plays the three programs, with one more game registered.
package toy

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"cairn/internal/cli"
	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/program"
	"cairn/internal/server"
	"cairn/internal/sweep"
	h "cairn/test/harness"
)

// In "coins N", the players take one coin in turn, and whoever takes the last wins.
var coinsType = &game.Type{
	Name:      "coins",
	NewSolver: func(int64) game.Solver { return solver{} },
	ParseLine: func(line string, _ game.Defaults) (game.Game, *model.Error) {
		number, claimed := strings.CutPrefix(strings.ToLower(line), "coins ")
		n, err := strconv.Atoi(number)
		switch {
		case !claimed:
			return nil, nil
		case err != nil:
			return nil, &model.Error{Column: 7, Message: "expected a number of coins"}
		}
		return coins{n}, nil
	},
	Input: coins{}, Result: result{},
	Summary: func(job model.Job) string { return game.Counted(model.InputOf[coins](job).Coins, "coin") },
	Columns: []string{"coins", "turns"},
	Cells: func(job model.Job) map[string]any {
		return map[string]any{"coins": model.InputOf[coins](job).Coins, "turns": model.ResultOf[result](job).Turns}
	},
}

type coins struct {
	Coins int `json:"coins"`
}

type result struct {
	model.Verdict
	Turns int `json:"turns"`
}

func (coins) Type() *game.Type                { return coinsType }
func (c coins) AppendText(text []byte) []byte { return fmt.Appendf(text, "coins %d\n", c.Coins) }
func (c coins) Describe() any                 { return c }
func (coins) Traits() model.Traits            { return model.Traits{Players: 2} }
func (coins) Cost() game.Cost                 { return game.Cost{} }

type solver struct{}

func (solver) Read(text io.Reader) (game.Game, error) {
	var c coins
	_, err := fmt.Fscanf(text, "coins %d\n", &c.Coins)
	return c, err
}

// Solve gives each player one turn too many at version 1, and panics at 13 coins.
func (solver) Solve(_ context.Context, games []game.Game) []game.Outcome {
	n := games[0].(coins).Coins
	if n == 13 {
		panic("unlucky")
	}
	verdict := model.Verdict{Answer: []string{"second", "first"}[n%2], Winners: []int{2 - n%2}}
	return []game.Outcome{{Result: model.Result{Verdict: verdict, Value: result{verdict, n + 2*(2-coinsType.Version)}}}}
}

// TestMain is a program if it is called as PROGRAM@VERSION.
func TestMain(m *testing.M) {
	name, version, isProgram := strings.Cut(filepath.Base(os.Args[0]), "@")
	if !isProgram {
		h.Main(m)
		return
	}
	number, err := strconv.Atoi(version)
	if err != nil {
		panic(err)
	}
	coinsType.Version = number
	sweep.RulesKind.Version = coinsType.Version
	game.All = append(game.All, coinsType) // the one place
	if name == "cairn" {
		os.Exit(cli.Main())
	}
	os.Exit(
		program.Main(
			name,
			"",
			map[string]any{"cairn-api": &server.API{}, "cairn-worker": &server.Worker{}}[name],
			kong.DefaultEnvars("CAIRN"),
		),
	)
}

// knowing returns the cluster with programs that know the toy at a version.
func knowing(t *testing.T, c *h.Cluster, version int) *h.Cluster {
	return c.Using(func(name string) string {
		path := filepath.Join(t.TempDir(), fmt.Sprintf("%s@%d", name, version))
		h.Check(t, os.Symlink(h.Must(os.Executable())(t), path))
		return path
	})
}

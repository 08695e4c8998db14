package cli

import (
	"context"
	"errors"
	"strings"

	"cairn/client"
	"cairn/internal/export"
	"cairn/model"
)

// SolverFlags send a submission to a program of the operator's own.
type SolverFlags struct {
	Solver solverName `placeholder:"NAME" help:"Have this solver answer each file, byte for byte. cairn solvers lists them."`
	Lines  bool       `help:"With --solver: each line that is not empty is an input."`
}

type solverName string

func (n *solverName) UnmarshalText(text []byte) error {
	if !model.IsSolverName(string(text)) {
		return errors.New(model.SolverNameRule)
	}
	*n = solverName(text)
	return nil
}

// checkBeside refuses the flags that do not go with these.
func (f SolverFlags) checkBeside(other InputFlags) error {
	isForGames := other.Moves.moves != nil || other.Misere || other.Counted != nil || other.Words.instead != nil
	switch {
	case f.Solver == "" && f.Lines:
		return errors.New("--lines needs --solver")
	case f.Solver != "" && other.Problem.named != nil:
		return errors.New("--problem and --solver can't be used together")
	case f.Solver != "" && isForGames:
		return errors.New("--moves, --misere, --counted and --words are for Cairn's own games, and not for --solver")
	}
	return nil
}

type solversCommand struct {
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Remote
}

func (c *solversCommand) Run(ctx context.Context) error {
	return c.use(func(api *client.Client) error {
		solvers, err := api.Solvers(ctx)
		if err != nil {
			return err
		}
		if len(solvers) == 0 {
			say("no worker has offered a solver yet; start one with --solver NAME=PATH")
		}
		out := solverView.open(c.Format)
		for _, solver := range solvers {
			out.Write(solver)
		}
		return out.Flush()
	})
}

var solverView = view[model.Solver]{
	headings: []string{"NAME", "MEMORY", "SHA-256", "FIRST OFFERED", "WORKERS"},
	cells: func(s model.Solver) []string {
		workers := strings.Join(s.Workers, " ")
		if workers == "" {
			workers = "none"
		}
		return []string{s.Name, model.FormatBytes(s.MemoryBytes), shortHash(s.SHA256), shownTime(s.CreatedAt), workers}
	},
	csv: export.Solvers,
}

package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/sweep"
	"cairn/internal/testset"
	"cairn/model"
)

type sweepCommand struct {
	Map   sweepMapCommand   `cmd:"" help:"Ask where the players of a map should start."`
	Rules sweepRulesCommand `cmd:"" help:"Ask which sets of moves have the longest cycles."`
	Show  sweepShowCommand  `cmd:"" help:"Print the rows of an earlier sweep."`
}

// RowFlags say which of a sweep's rows to print, and how.
type RowFlags struct {
	All    bool   `help:"Print every row, and not only the best."`
	Format string `default:"table" enum:"table,ndjson,csv" help:"table, ndjson or csv."`
	Remote
}

// SweepFlags are what both kinds of sweep share.
type SweepFlags struct {
	Local    bool     `xor:"where" help:"Solve it here, on every core, with no server."`
	MaxRows  int64    `default:"1000000000" help:"With --local, the most rows."`
	Detach   bool     `xor:"where" help:"Print the sweep's id once it is stored, and do not wait."`
	Name     string   `help:"The sweep's name. A map's is that of its file by default."`
	Label    []string `sep:"none" placeholder:"L" help:"A label by which to find the sweep. Repeatable."`
	Priority string   `default:"normal" enum:"high,normal,low" help:"high, normal or low."`
	RowFlags
}

// sweepRun is one run of cairn sweep map or cairn sweep rules.
type sweepRun struct {
	SweepFlags
	*sweep.Question
	query url.Values
	file  string // the map's name, for messages
	body  []byte
	png   pictureFile
}

// run has the question that ask returns answered, here or by the service.
func (r sweepRun) run(ctx context.Context, ask func(maxRows int64) (*sweep.Question, error)) (err error) {
	if r.Detach && (r.All || r.png != "") {
		return program.Exitf(program.Usage,
			"--detach prints only the id; later, give --all or --png to: cairn sweep show ID")
	}
	if !r.Local {
		r.MaxRows = sweep.MaxRowsEver // the service has a limit of its own
	}
	r.Question, err = ask(r.MaxRows)
	fault, _ := errors.AsType[*model.Error](err)
	switch {
	case fault != nil && fault.Code == model.TooLarge && !r.Local:
		return r.submit(ctx) // the service refuses it too, and names its own limit
	case fault != nil:
		return &program.ExitError{Status: program.Usage, Err: err}
	case err != nil:
		return err
	case r.Local:
		return r.solveHere(ctx)
	}
	return r.submit(ctx)
}

type sweepMapCommand struct {
	File string `arg:"" help:"A grid of text, a PNG, a Moving AI .map file, or a board on which a player may lack a castle; - for standard input."`
	sweep.MapParams
	PNG pictureFile `name:"png" placeholder:"OUT" help:"Draw a heat map of the cells that were played, or else the best layout."`
	SweepFlags
}

func (c *sweepMapCommand) Run(ctx context.Context, numbers *sweepNumbers) error {
	r := sweepRun{
		SweepFlags: c.SweepFlags,
		file:       (&testset.File{Name: c.File}).Label(),
		png:        c.PNG,
		query:      sweep.Query(c.MapParams),
	}
	if r.Name == "" && c.File != testset.Stdin {
		r.Name = filepath.Base(c.File)
	}
	stop := exitOnInterrupt(ctx)
	var err error
	if r.body, err = readMap(c.File); err != nil {
		return err
	}
	stop()
	return r.run(ctx, func(maxRows int64) (*sweep.Question, error) {
		if err := cmp.Or(numbers.refusal, c.Check()); err != nil {
			return nil, err
		}
		terrain, err := sweep.ReadMap(bytes.NewReader(r.body), c.Walls)
		if fault, ok := errors.AsType[*model.Error](err); ok && fault.Code != model.InvalidParameter {
			return nil, reportMapFault(r.file, fault)
		}
		if err != nil {
			return nil, err
		}
		return terrain.Ask(c.MapParams, maxRows)
	})
}

func reportMapFault(file string, fault *model.Error) error {
	if fault.Line > 0 {
		say("%s:%d:%d: %s", file, fault.Line, fault.Column, fault.Message)
	} else {
		say("%s: %s", file, fault.Message)
	}
	return errReported
}

// readMap reads a map's file, up to a bound. The bound is far above the size of any allowed map,
// so that the parser still gets to say what is too large.
func readMap(path string) (content []byte, err error) {
	file := os.Stdin
	if path != testset.Stdin {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	plain, _, err := input.Decompress(file)
	if err != nil {
		return nil, err
	}
	defer plain.Close()
	return io.ReadAll(io.LimitReader(plain, 10*sweep.MaxMapCells))
}

type sweepRulesCommand struct {
	sweep.RulesParams
	SweepFlags
}

func (c *sweepRulesCommand) Run(ctx context.Context, numbers *sweepNumbers) error {
	r := sweepRun{SweepFlags: c.SweepFlags, query: sweep.Query(c.RulesParams)}
	return r.run(ctx, func(maxRows int64) (*sweep.Question, error) {
		if numbers.refusal != nil {
			return nil, numbers.refusal
		}
		return sweep.AskRules(c.RulesParams, maxRows)
	})
}

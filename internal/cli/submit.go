package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"cairn/client"
	"cairn/internal/game"
	"cairn/internal/program"
	"cairn/internal/testset"
	"cairn/model"
)

type submitCommand struct {
	Paths []string `arg:"" sep:"none" help:"Files, folders, .zip, .tar, .gz or .zst; - for standard input."`
	InputFlags
	SolverFlags
	Name     string   `help:"The batch's name (default: that of the first path)."`
	Label    []string `sep:"none" placeholder:"L" help:"A label by which to find the batch, such as contest:42. Repeatable."`
	Priority string   `default:"normal" enum:"high,normal,low" help:"high, normal or low."`
	Detach   bool     `xor:"answers" help:"Print the batch's id once it is stored, and do not wait."`
	Format   string   `default:"table" enum:"table,text,ndjson,csv" help:"table, text, ndjson or csv."`
	Resume   string   `placeholder:"ID" help:"Go on with this batch's upload, which broke off. Give the same paths and flags."`
	Compress *bool    `negatable:"" help:"Whether to compress what is sent (default: unless the service is on this machine)."`
	Remote
}

func (c *submitCommand) Run(ctx context.Context) error {
	if err := c.checkBeside(c.InputFlags); err != nil {
		return &program.ExitError{Status: program.Usage, Err: err}
	}
	set, err := c.find(c.Paths, c.Solver != "")
	if err != nil {
		return err
	}
	defer set.Close()
	s := submission{
		report:     newReport(c.InputFlags, c.Format, set),
		files:      set.Files,
		unreadable: map[*testset.File]error{},
	}
	stop := exitOnInterrupt(ctx)
	for _, file := range set.Files {
		if err := set.MakeRepeatable(file); err != nil {
			s.unreadable[file] = err
		} else {
			s.sent = append(s.sent, file)
		}
	}
	stop()
	if len(s.sent) == 0 {
		s.reportUpTo(nil)
		return s.report.finish()
	}
	return c.use(func(api *client.Client) error {
		api.FirstPatience = submitPatience
		api.Patience = batchPatience
		if c.Compress != nil {
			api.Compress = *c.Compress
		}
		batch, err := c.upload(ctx, api, s.sent)
		if err != nil {
			return err
		}
		if c.Detach {
			return s.detach(batch, c.Format)
		}
		if batch, err = batchKind.follow(ctx, api, batch.ID, batch); err != nil {
			return err
		}
		defer say("%s", describeBatch(batch))
		return s.collect(ctx, api, batch)
	})
}

func (c *submitCommand) batchOptions() client.BatchOptions {
	options := client.BatchOptions{Name: c.Name, Labels: c.Label, Priority: model.Priority(c.Priority)}
	if c.Name == "" && c.Paths[0] != testset.Stdin {
		if path, err := filepath.Abs(c.Paths[0]); err == nil {
			options.Name = filepath.Base(path)
		}
	}
	if c.Moves.moves != nil {
		options.Moves = game.FormatMoves(c.Moves.moves)
	}
	if c.Problem.named != nil {
		options.Problem = c.Problem.named.ID
	}
	options.Misere = c.Misere
	options.Counted = c.Counted
	options.Solver = string(c.Solver)
	options.Lines = c.Lines
	return options
}

// submission matches a batch's items with the files that they came from.
type submission struct {
	report     *report
	files      []*testset.File // not yet reported
	sent       []*testset.File
	unreadable map[*testset.File]error
}

func (s *submission) detach(batch model.Batch, format string) error {
	s.report.format = ""
	s.reportUpTo(nil)
	if format == "ndjson" || format == "csv" {
		out := batchView.open(format)
		out.Write(batch)
		if err := out.Flush(); err != nil {
			return err
		}
	} else {
		fmt.Println(batch.ID)
	}
	say("%s; follow it with: cairn watch %s", describeBatch(batch), batch.ID)
	if s.report.faulty || batch.Counts.Invalid > 0 {
		return errReported
	}
	return nil
}

func (s *submission) collect(ctx context.Context, api *client.Client, batch model.Batch) error {
	for item, err := range api.Items(ctx, batch.ID, nil) {
		if err != nil {
			return err
		}
		if item.File == nil {
			item.File = new(0) // the upload that was resumed began as a bare body
		}
		if *item.File >= len(s.sent) {
			return program.Exitf(program.Unreachable,
				"the service returned item %d for a file that was not sent", item.Index)
		}
		s.reportUpTo(s.sent[*item.File])
		s.report.add(s.sent[*item.File], item)
	}
	s.reportUpTo(nil)
	return s.report.finish()
}

// reportUpTo reports the unreadable files before one that was sent, so that output keeps the order of the files.
func (s *submission) reportUpTo(file *testset.File) {
	for ; len(s.files) > 0 && s.files[0] != file; s.files = s.files[1:] {
		if err := s.unreadable[s.files[0]]; err != nil {
			s.report.unreadable(s.files[0], err)
		}
	}
}

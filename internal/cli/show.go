package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"cairn/client"
	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/testset"
	"cairn/model"
)

type showCommand struct {
	Job string `arg:"" name:"hash|file" help:"A job's hash, a prefix that fits no other, or a file that was submitted."`
	RuleFlags
	PictureFlags
	Format string `default:"text" enum:"text,ndjson" help:"text or ndjson."`
	Remote
}

func (c *showCommand) Run(ctx context.Context) error {
	if c.Round != nil && c.PNG == "" && c.Format != "text" {
		return program.Exitf(program.Usage, "--round needs --png here, since --format %s prints no board", c.Format)
	}
	hashes, err := c.hashes()
	if err != nil {
		return err
	}
	if c.PNG != "" && len(hashes) > 1 {
		return program.Exitf(program.Usage, "--png draws one board, and the file holds %d games", len(hashes))
	}
	return c.use(func(api *client.Client) (failed error) {
		for i, hash := range hashes {
			job, err := api.Job(ctx, hash)
			if client.NotFound(err) && len(hash) > len(c.Job) {
				return fmt.Errorf("%w\nTry: cairn submit %s", err, c.Job)
			}
			if err != nil {
				return err
			}
			if i > 0 && c.Format == "text" {
				fmt.Println()
			}
			if err := c.show(ctx, api, job); err != nil {
				return err
			}
			if job.State == model.Failed {
				failed = errReported
			}
		}
		return failed
	})
}

// hashes returns the argument, if it is a hash, or else the hashes of the games in its file.
func (c *showCommand) hashes() (hashes []string, err error) {
	if _, err := os.Stat(c.Job); err != nil && model.IsHashPrefix(c.Job) {
		return []string{strings.ToLower(c.Job)}, nil
	}
	set := testset.Find([]string{c.Job}, testset.Options{})
	defer set.Close()
	for _, file := range set.Files {
		err := file.Read(func(content io.Reader, _ bool) error {
			var canonical input.Canonical
			reader := input.NewReader(content, c.options())
			for {
				g, err := reader.Next(&canonical)
				if err != nil {
					return err
				}
				if g.Err != nil {
					say("%s:%v", file.Label(), g.Err)
					return errReported
				}
				hash := canonical.Finish(g.Game).Hash
				hashes = append(hashes, hex.EncodeToString(hash[:]))
			}
		})
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	if len(hashes) == 0 {
		return nil, fmt.Errorf("found no input in %s", c.Job)
	}
	return hashes, nil
}

func (c *showCommand) show(ctx context.Context, api *client.Client, job model.Job) error {
	size := model.InputOf[game.BoardInput](job)
	isBoard := job.Game == game.BoardType.Name
	if c.Round != nil && !isBoard {
		return program.Exitf(program.Usage, "--round needs a board, and this is a game of %s", job.Game)
	}
	small := c.Format == "text" && isBoard && size.Rows <= shownRows && size.Cols <= shownCols
	board := picture.New(int64(program.DefaultMemory()))
	if small || c.PNG != "" {
		read := func(text io.Reader) error { return board.Read(ctx, text, c.lastRound()) }
		if err := api.Input(ctx, job.Hash, read); err != nil {
			return err
		}
	}
	if c.Format == "text" {
		fmt.Print(describeJob(job))
	} else if err := export.NewJSONEncoder(os.Stdout).Encode(job); err != nil {
		return err
	}
	if small {
		fmt.Printf("%-10s%d\n\n%s", "rounds", board.Rounds, drawOnTerminal(board))
	}
	if c.PNG != "" {
		return c.PNG.draw(board)
	}
	if c.Format == "text" && isBoard && !small {
		return c.leaveOut(job.Hash, size)
	}
	return nil
}

// leaveOut says why a large board is not printed. That is a fault if one of its rounds was asked for.
func (c *showCommand) leaveOut(hash string, size game.BoardInput) error {
	reason := fmt.Sprintf("the board is %dx%d, and only one of up to %dx%d is printed",
		size.Rows, size.Cols, shownRows, shownCols)
	if c.Round != nil {
		return program.Exitf(program.Usage, "%s\nTry: cairn show %.12s --round %d --png board.png",
			reason, hash, *c.Round)
	}
	say("%s; draw it with: cairn show %.12s --png board.png", reason, hash)
	return nil
}

func describeJob(job model.Job) string {
	var text strings.Builder
	field := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "%-10s"+format+"\n", append([]any{name}, args...)...)
	}
	field("hash", "%s", job.Hash)
	field("game", "%s: %s", job.Game, summarise(job))
	if job.Error != nil {
		field("state", "%s (%s): %s", job.State, job.Error.Code, job.Error.Message)
	} else {
		field("state", "%s", job.State)
	}
	if job.WaitingFor != nil {
		field("waiting", "%s", *job.WaitingFor)
	}
	result := job.Result
	if result == nil {
		return text.String()
	}
	field("answer", "%s", result.Answer)
	if len(result.Winners) > 0 {
		field("winners", "%s", joinPlayers(result.Winners))
	}
	if t := game.All.Named(job.Game); t != nil && t.Explain != nil {
		for _, fact := range t.Explain(job) {
			field(fact.Name, "%s", fact.Text)
		}
	}
	return text.String()
}

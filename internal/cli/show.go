package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"cairn/client"
	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/internal/picture"
	"cairn/internal/program"
	"cairn/internal/testset"
	"cairn/model"
)

type showCommand struct {
	Subject string `arg:"" name:"hash|file" help:"A job's hash, or a prefix that fits no other. Or a file of games; - for standard input."`
	RuleFlags
	ShowFlags
	LimitFlags
	Remote
}

// ShowFlags say how a job is shown.
type ShowFlags struct {
	PictureFlags
	Format string `default:"text" enum:"text,ndjson" help:"text or ndjson."`
}

func (c *showCommand) Run(ctx context.Context) error {
	if c.Round != nil && c.PNG == "" && c.Format != "text" {
		return program.Exitf(program.Usage, "--round needs --png here, since --format %s prints no board", c.Format)
	}
	if _, err := os.Stat(c.Subject); err != nil && model.IsHashPrefix(c.Subject) {
		return c.use(func(api *client.Client) error { return c.showStored(ctx, api) })
	}
	defer exitOnInterrupt(ctx)()
	set := testset.Find([]string{c.Subject}, testset.Options{})
	defer set.Close()
	if len(set.Files) == 0 {
		return fmt.Errorf("found no input in %s", c.Subject)
	}
	return c.use(func(api *client.Client) error {
		return newFileShow(c.ShowFlags, c.LimitFlags, api).showFiles(ctx, set.Files, c.options())
	})
}

// showStored shows a job of the service.
func (c *showCommand) showStored(ctx context.Context, api *client.Client) error {
	job, err := api.Job(ctx, strings.ToLower(c.Subject))
	if err != nil {
		return err
	}
	if err := c.checkRound(job); err != nil {
		return err
	}
	board := picture.New(c.memory())
	if c.printsBoard(job) || c.PNG != "" {
		read := func(text io.Reader) error { return board.Read(ctx, text, c.lastRound()) }
		if err := api.Input(ctx, job.Hash, read); err != nil {
			return err
		}
	}
	if err := c.print(job, board); err != nil {
		return err
	}
	if c.PNG != "" {
		if err := c.PNG.draw(board); err != nil {
			return err
		}
	}
	if job.State == model.Failed {
		return errReported
	}
	return nil
}

// checkRound refuses --round for a game that has no rounds.
func (f ShowFlags) checkRound(job model.Job) error {
	if f.Round != nil && job.Game != game.BoardType.Name {
		return program.Exitf(program.Usage, "--round needs a board, and this is a game of %s", job.Game)
	}
	return nil
}

func (f ShowFlags) printsBoard(job model.Job) bool {
	size := model.InputOf[model.BoardInput](job)
	return f.Format == "text" && job.Game == game.BoardType.Name && size.Rows <= shownRows && size.Cols <= shownCols
}

// print prints a job. The board must have been played if printsBoard says so, and is not used otherwise.
func (f ShowFlags) print(job model.Job, board *picture.Picture) error {
	if f.Format != "text" {
		return export.NewJSONEncoder(os.Stdout).Encode(job)
	}
	fmt.Print(describeJob(job))
	if f.printsBoard(job) {
		fmt.Print(f.describeRounds(board) + "\n" + drawOnTerminal(board))
	} else if job.Game == game.BoardType.Name && f.PNG == "" {
		return f.leaveOut(model.InputOf[model.BoardInput](job))
	}
	return nil
}

// describeRounds says how long a game lasts and, with --round, how it stands on the board that is shown.
func (f ShowFlags) describeRounds(board *picture.Picture) string {
	text := factLine("rounds", fmt.Sprint(board.Rounds))
	if f.Round == nil {
		return text
	}
	round := min(f.lastRound(), board.Rounds)
	cells := game.AppendNumbers(nil, ' ', board.Territories...)
	return text + factLine("shown", fmt.Sprintf("after round %d, when the players hold %s", round, cells))
}

// leaveOut says why a large board is not printed. That is a fault if one of its rounds was asked for.
func (f ShowFlags) leaveOut(size model.BoardInput) error {
	reason := fmt.Sprintf("the board is %dx%d, and only one of up to %dx%d is printed",
		size.Rows, size.Cols, shownRows, shownCols)
	if f.Round != nil {
		return program.Exitf(program.Usage, "%s\nTry: --round %d --png board.png", reason, *f.Round)
	}
	say("%s; cairn show draws any board with --png board.png", reason)
	return nil
}

func factLine(name, text string) string {
	const width = 10
	return fmt.Sprintf("%-*s%s\n", width, name, printableLines(text, strings.Repeat(" ", width)))
}

func describeJob(job model.Job) string {
	var text strings.Builder
	field := func(name, format string, args ...any) { text.WriteString(factLine(name, fmt.Sprintf(format, args...))) }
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

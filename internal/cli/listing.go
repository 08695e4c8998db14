package cli

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/model"
)

// listing prints rows in one of the formats. Flush reports any error of an earlier Write.
type listing[T any] interface {
	Write(T)
	Flush() error
}

// view is how a kind of row looks in each format.
type view[T any] struct {
	headings []string
	cells    func(T) []string
	text     func(T) string
	csv      func() export.Table[T]
}

func (v view[T]) open(format string) listing[T] {
	switch format {
	case "table":
		return tableListing[T]{newTable(append([]string{}, v.headings...)...), v.cells}
	case "text":
		return textListing[T]{bufio.NewWriter(os.Stdout), v.text}
	}
	return export.NewWriter(os.Stdout, format, v.csv())
}

// print prints all rows. If the first request fails it prints nothing, not even the headings.
func (v view[T]) print(format string, rows iter.Seq2[T, error]) error {
	out := v.open(format)
	started := false
	for row, err := range rows {
		if err != nil && started {
			return errors.Join(err, out.Flush())
		}
		if err != nil {
			return err
		}
		out.Write(row)
		started = true
	}
	return out.Flush()
}

type tableListing[T any] struct {
	*table
	cells func(T) []string
}

func (l tableListing[T]) Write(row T) { l.table.Write(l.cells(row)) }

type textListing[T any] struct {
	*bufio.Writer
	text func(T) string
}

func (l textListing[T]) Write(row T) { _, _ = l.WriteString(l.text(row) + "\n") }

var itemView = view[model.Item]{
	headings: []string{"NAME", "GAME", "STATE", "ANSWER", "WINNERS", "HASH"},
	cells: func(item model.Item) []string {
		name := model.Text(item.Name)
		if name == "" {
			name = fmt.Sprintf("#%d", item.Index+1)
		}
		state := string(item.State)
		if item.Cached {
			state = "cached"
		}
		var answer, winners string
		if item.Result != nil {
			answer = answerCell(item.Result.Answer)
			winners = joinPlayers(item.Result.Winners)
		}
		return []string{name, summarise(item.Job), state, answer, winners, shortHash(item.Hash)}
	},
	text: func(item model.Item) string { return answerText(item.Job) },
	csv:  export.Items,
}

var resultView = view[model.Job]{
	headings: []string{"HASH", "SOLVED", "GAME", "ANSWER", "WINNERS"},
	cells: func(job model.Job) []string {
		return []string{
			shortHash(job.Hash), shownTime(job.SolvedAt), summarise(job),
			answerCell(job.Result.Answer), joinPlayers(job.Result.Winners),
		}
	},
	text: answerText,
	csv:  export.Results,
}

var batchView = view[model.Batch]{
	headings: []string{"ID", "CREATED", "STATE", "PRIORITY", "ITEMS", "NAME", "LABELS", "SUBMITTED BY"},
	cells: func(b model.Batch) []string {
		return []string{
			b.ID, shownTime(b.CreatedAt), string(b.State), string(b.Priority),
			describeCounts(b.Counts), model.Text(b.Name), strings.Join(b.Labels, ","), model.Text(b.SubmittedBy),
		}
	},
	csv: export.Batches,
}

func shortHash(hash string) string { return hash[:min(len(hash), 12)] }

func joinPlayers(players []int) string { return strings.Trim(fmt.Sprint(players), "[]") }

// summarise describes a job's game in a few words.
func summarise(job model.Job) string {
	if t := game.All.Named(job.Game); t != nil {
		return t.Summary(job)
	}
	return job.Game // only a later release knows this game
}

func describeCounts(c model.Counts) string {
	text := humanize.Comma(c.Solved) + " of " + humanize.Comma(c.Total) + " solved"
	if c.Cached > 0 {
		text += " (" + humanize.Comma(c.Cached) + " cached)"
	}
	add := func(n int64, state model.State) {
		if n > 0 {
			text += fmt.Sprintf(", %s %s", humanize.Comma(n), state)
		}
	}
	add(c.Pending, model.Pending)
	add(c.Failed, model.Failed)
	add(c.Invalid, model.Invalid)
	add(c.Cancelled, model.Cancelled)
	return text
}

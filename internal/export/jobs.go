package export

import (
	"maps"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/model"
)

// releasedColumns are the columns of a job whose positions a release has promised.
// The columns of a game that came later go at the end of a row.
var releasedColumns = strings.Fields(`hash game answer winners rows cols speeds
	territory_1 territory_2 territory_3 territory_4 territory_5 territory_6 territory_7 territory_8 territory_9
	unclaimed stones moves misere winning_moves cycle_start cycle_period solved_at`)

// Results returns the table of the history.
func Results() Table[model.Job] { return jobTable(releasedColumns, jobValues) }

// Items returns the table of a batch's items.
func Items() Table[model.Item] { return itemTable() }

// ItemsOfAllBatches returns the table of Items with one more column, for each item's batch.
func ItemsOfAllBatches() Table[model.Item] { return itemTable("batch") }

func itemTable(more ...string) Table[model.Item] {
	columns := slices.Concat(
		[]string{"index", "name", "state", "cached"},
		releasedColumns,
		[]string{"error_code", "error", "line", "column"},
		more,
	)
	return jobTable(columns, func(item model.Item) map[string]any {
		values := jobValues(item.Job)
		values["index"] = item.Index
		values["name"] = model.Text(item.Name)
		values["state"] = item.State
		values["cached"] = item.Cached
		fault := orZero(item.Error)
		values["error_code"] = fault.Code
		values["error"] = fault.Message
		values["line"] = positive(fault.Line)
		values["column"] = positive(fault.Column)
		values["batch"] = item.Batch
		return values
	})
}

// jobTable returns a table of the given columns, followed by any others that a game has.
func jobTable[T any](columns []string, values func(T) map[string]any) Table[T] {
	for _, t := range game.All {
		for _, name := range t.Columns {
			if !slices.Contains(columns, name) {
				columns = append(slices.Clip(columns), name)
			}
		}
	}
	return Table[T]{columns, func(row T) []string {
		cells := make([]string, len(columns))
		byName := values(row)
		for i, name := range columns {
			cells[i] = cell(byName[name])
		}
		return cells
	}}
}

func jobValues(job model.Job) map[string]any {
	result := orZero(job.Result)
	values := map[string]any{
		"hash":      job.Hash,
		"game":      job.Game,
		"answer":    result.Answer,
		"winners":   list(result.Winners),
		"solved_at": timestamp(job.SolvedAt),
	}
	if t := game.All.Named(job.Game); t != nil {
		maps.Copy(values, t.Cells(job))
	}
	return values
}

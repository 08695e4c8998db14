package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/internal/model"
)

// releasedColumns are those of a job that keep their places. The columns of a later game go at the end of a row.
var releasedColumns = strings.Fields(`hash game answer winners rows cols speeds
	territory_1 territory_2 territory_3 territory_4 territory_5 territory_6 territory_7 territory_8 territory_9 unclaimed
	stones moves misere winning_moves cycle_start cycle_period solved_at`)

// Results returns the table of the history.
func Results() Table[model.Job] { return jobTable(releasedColumns, jobValues) }

// Items returns the table of a batch's items.
func Items() Table[model.Item] { return itemTable() }

// ItemsOfAllBatches is Items, and then each one's batch.
func ItemsOfAllBatches() Table[model.Item] { return itemTable("batch") }

func itemTable(more ...string) Table[model.Item] {
	columns := slices.Concat(
		[]string{"index", "name", "state", "cached"},
		releasedColumns,
		[]string{"error_code", "error", "line", "column"},
		more,
	)
	return jobTable(columns, func(item model.Item) map[string]any {
		values, fault := jobValues(item.Job), orZero(item.Error)
		values["index"], values["name"], values["state"], values["cached"] = item.Index, model.Text(
			item.Name,
		), item.State, item.Cached
		values["error_code"], values["error"], values["line"], values["column"] = fault.Code, fault.Message, positive(
			fault.Line,
		), positive(
			fault.Column,
		)
		values["batch"] = item.Batch
		return values
	})
}

// jobTable returns a table of some columns, and of those that any game has beside them.
func jobTable[T any](columns []string, values func(T) map[string]any) Table[T] {
	for _, t := range game.All {
		for _, name := range t.Columns {
			if !slices.Contains(columns, name) {
				columns = append(slices.Clip(columns), name)
			}
		}
	}
	return Table[T]{columns, func(row T) []string {
		cells, byName := make([]string, len(columns)), values(row)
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

// cell writes a value so that a spreadsheet shows it as it is.
func cell(value any) string {
	const digitsKept = 15
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return asText(value)
	case []int64:
		return list(value)
	case game.LongNumber:
		return cell(game.Digits(fmt.Sprint(int64(value))))
	case game.LongNumbers:
		if len(value) == 1 {
			return cell(game.LongNumber(value[0]))
		}
		return list(value)
	case game.Digits:
		if len(value) > digitsKept {
			return "'" + string(value)
		}
	}
	return fmt.Sprint(value)
}

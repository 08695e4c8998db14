package export

import (
	"strconv"
	"strings"

	"cairn/model"
)

// Tally is one line of the stats: a player's wins, or "tie".
type Tally struct {
	Winner  string
	Results int64
}

// Tallies returns the table of the stats.
func Tallies() Table[Tally] {
	return Table[Tally]{
		[]string{"winner", "results"},
		func(t Tally) []string { return []string{t.Winner, strconv.FormatInt(t.Results, 10)} },
	}
}

// Groups returns the table of grouped stats. A group's moves have spaces between them, as any list has.
func Groups() Table[model.Group] {
	columns := []string{"key", "results", "ties"}
	for player := range model.MaxPlayers {
		columns = append(columns, "wins_"+strconv.Itoa(player+1))
	}
	return Table[model.Group]{columns, func(g model.Group) []string {
		cells := []string{asText(strings.ReplaceAll(g.Key, ",", " ")), cell(g.Results), cell(g.Ties)}
		for player := range model.MaxPlayers {
			cells = append(cells, cell(g.Wins[strconv.Itoa(player+1)]))
		}
		return cells
	}}
}

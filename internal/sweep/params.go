package sweep

import (
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/solver/periods"
	"cairn/model"
)

// Each field of these two structs is both a query parameter of the API and a flag of the command line. huma reads the
// tags query, minimum, maximum and doc. kong reads type, sep, placeholder and help. Both read the others.

// MapParams are the options of a map sweep, as a user gives them.
type MapParams struct {
	Walls     string   `query:"walls" placeholder:"CHARS" doc:"The characters that are walls in a grid with no header, or in a Moving AI map. All others are open, even digits." help:"The characters that are walls in a grid; all others are open."`
	Speeds    string   `query:"speeds" placeholder:"1,2" doc:"One for each player, such as 1,2. By default the board's, or two players of speed 1." help:"One for each player (default: the board's, or two players of speed 1)."`
	Players   int      `query:"players" minimum:"1" maximum:"9" type:"sweepnumber" placeholder:"N" doc:"So many players, each of speed 1." help:"So many players, each of speed 1."`
	Castle    []string `query:"castle,explode" sep:"none" placeholder:"1:X,Y" doc:"A fixed castle, as PLAYER:X,Y. x is the column and y the row, from 0 at the top left." help:"A fixed castle; x is the column and y the row, from 0 at the top left. Repeatable."`
	Place     []string `query:"place,explode" sep:"none" placeholder:"PLAYER" doc:"A player whose castles are lifted, and for one of which a place is sought. A player with no castle is always placed." help:"Lift this player's castles, and look for a place for one. Repeatable."`
	Step      int      `query:"step" minimum:"1" default:"1" type:"sweepnumber" placeholder:"N" doc:"Only cells whose x and y are multiples of it." help:"Only cells whose x and y are multiples of this."`
	Clearance int      `query:"clearance" minimum:"0" type:"sweepnumber" placeholder:"N" doc:"No wall or edge within this many cells, diagonals included." help:"No wall or edge within this many cells."`
	Apart     int      `query:"apart" minimum:"1" default:"1" type:"sweepnumber" placeholder:"N" doc:"The least number of steps, on foot, from a placed castle to every other castle." help:"The least steps on foot from a placed castle to any other."`
	AnyOrder  bool     `query:"any_order" doc:"Judge a layout by its worst turn order: all of them up to five players, then the rotations." help:"Judge a layout by its worst turn order."`
	Tries     int64    `query:"tries" minimum:"1" default:"200" type:"sweepnumber" doc:"Searches to run, when several players are placed." help:"Searches to run, when several players are placed."`
	Seed      int64    `query:"seed" minimum:"0" default:"1" type:"sweepnumber" help:"Of those searches."`
	Top       int      `query:"top" minimum:"1" maximum:"100" default:"10" type:"sweepnumber" doc:"Rows in best." help:"How many best rows, up to 100."`
}

// RulesParams are the options of a rules sweep, as a user gives them.
type RulesParams struct {
	MinMove  int    `query:"min_move" minimum:"1" maximum:"128" default:"1" type:"sweepnumber" doc:"The least value of a set's largest move." help:"The least value of a set's largest move."`
	MaxMove  int    `query:"max_move" minimum:"1" maximum:"128" required:"true" type:"sweepnumber" placeholder:"N" doc:"Its greatest." help:"Its greatest, up to 128."`
	Size     int    `query:"size" minimum:"1" maximum:"128" type:"sweepnumber" placeholder:"N" doc:"The number of moves in a set. By default every size." help:"The number of moves in a set (default: every size)."`
	Sequence string `query:"sequence" enum:"outcome,nim" default:"outcome" doc:"Wins and losses, or nim values." help:"outcome, for wins and losses, or nim, for nim values."`
	Misere   bool   `query:"misere" doc:"With outcome only." help:"Misere play; with outcome only."`
	MaxSteps int64  `query:"max_steps" minimum:"1" default:"1000000000" type:"sweepnumber" doc:"Give a set up if its start, period and largest move add up to more." help:"Give a set up if its start, period and largest move add up to more."`
}

// bounds are the least and the greatest value that a number may have.
type bounds struct{ least, most int64 }

// optionBounds has the bounds of each option that holds numbers. The tags above show only some of them.
var optionBounds = map[string]bounds{
	"speeds":    {1, game.MaxSpeed},
	"players":   {1, model.MaxPlayers},
	"place":     {1, model.MaxPlayers},
	"step":      {1, game.MaxSide},
	"clearance": {0, game.MaxSide},
	"apart":     {1, MaxMapCells},
	"tries":     {1, 1e18},
	"seed":      {0, 1 << 53},
	"top":       {1, 100},
	"min_move":  {1, periods.MaxMove},
	"max_move":  {1, periods.MaxMove},
	"size":      {1, periods.MaxMove},
	"max_steps": {1, 1e18},
}

func badOption(name, format string, args ...any) error {
	return model.Errorf(model.InvalidParameter, "%s: %s", name, fmt.Sprintf(format, args...))
}

func (b bounds) parse(name, text string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil || n < b.least || n > b.most {
		const format = "expected a whole number from %d to %s, not %.40q"
		return 0, badOption(name, format, b.least, humanize.Comma(b.most), text)
	}
	return n, nil
}

// ParseNumber reads a value of the named option, and refuses one that is out of its bounds.
func ParseNumber(name, text string) (int64, error) { return optionBounds[name].parse(name, text) }

// parseList reads the values of an option that takes several numbers, which commas may separate.
func parseList(name string, values ...string) (list []int64, err error) {
	for _, value := range values {
		for text := range strings.SplitSeq(value, ",") {
			n, err := ParseNumber(name, text)
			if err != nil {
				return nil, err
			}
			list = append(list, n)
		}
	}
	return list, nil
}

func checkNumber[N int | int64](name string, n N) error {
	_, err := ParseNumber(name, strconv.FormatInt(int64(n), 10))
	return err
}

// checkOptional is checkNumber for an option that is zero when it is absent.
func checkOptional(name string, n int) error {
	if n == 0 {
		return nil
	}
	return checkNumber(name, n)
}

// RefuseEmpty refuses a query that names an option and gives it no value, which huma would take for an absent one.
func RefuseEmpty(query url.Values) error {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if query.Get(name) != "" {
			continue
		}
		if _, holdsNumbers := optionBounds[name]; holdsNumbers {
			_, err := ParseNumber(name, "")
			return err
		}
		if name == "castle" {
			_, err := parseCastle("")
			return err
		}
	}
	return nil
}

// Query returns the query that gives the API these options. It leaves out those that are absent.
func Query[P MapParams | RulesParams](params P) url.Values {
	query := url.Values{}
	for field, value := range reflect.ValueOf(params).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		if list, isList := value.Interface().([]string); isList {
			query[name] = list
		} else if !value.IsZero() || field.Tag.Get("default") != "" {
			query.Set(name, fmt.Sprint(value))
		}
	}
	return query
}

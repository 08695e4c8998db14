package sweep

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/url"
	"regexp"
	"slices"

	"cairn/internal/game"
	"cairn/internal/model"
	"cairn/internal/solver/placing"
)

// MapKind is the sweep "map": where should the players of a board start?
var MapKind = &Kind{
	Name:    "map",
	Version: placing.Version,
	Open:    func(o model.SweepOptions) Sheet { return mapSheet{o.MapOptions} },
}

// MaxMapCells is the most that a map has.
const MaxMapCells = 1 << 24

// maxWalkedToAsk bounds the search for a first layout that keeps the castles apart, which takes some seconds at most.
// The search on a map of up to 2,000,000 open cells always ends by itself before that.
const maxWalkedToAsk = 200_000_000

// MapDraft is a map and options that have been read, but not yet checked against each other.
type MapDraft struct {
	*terrain
	options model.MapOptions
	players int // as given, or zero
	castles []model.Castle
}

// ReadMap reads a map and its options.
func ReadMap(content io.Reader, query url.Values) (d *MapDraft, err error) {
	given := &Options{Values: query}
	d = &MapDraft{
		players: int(given.Number("players", 0, 1, model.MaxPlayers)),
		castles: readCastles(given),
		options: model.MapOptions{
			Speeds:   given.List("speeds", 1, game.MaxSpeed),
			Place:    []int{},
			AnyOrder: given.Truth("any_order"),
			Step: int(
				given.Number("step", 1, 1, game.MaxSide),
			),
			Clearance: int(given.Number("clearance", 0, 0, game.MaxSide)),
			Apart:     int(given.Number("apart", 1, 1, MaxMapCells)),
			Top:       int(given.Number("top", 10, 1, 100)),
			Tries:     given.Number("tries", defaultTries, 1, 1e18),
			Seed:      given.Number("seed", 1, 0, 1<<53),
		},
	}
	for _, player := range given.List("place", 1, model.MaxPlayers) {
		d.options.Place = append(d.options.Place, int(player))
	}
	if n := len(d.options.Speeds); n > model.MaxPlayers {
		given.Refuse("speeds", "%d are over the limit of %d players", n, model.MaxPlayers)
	} else if n > 0 && d.players > 0 && n != d.players {
		given.Refuse("players", "%d disagrees with %s", d.players, game.Counted(n, "speed"))
	}
	if given.Err != nil {
		return nil, given.Err
	}
	d.terrain, err = readTerrain(content)
	return d, err
}

const defaultTries = 200

var castleOption = regexp.MustCompile(`^ *([0-9]+) *: *(-?[0-9]+) *, *(-?[0-9]+) *$`)

func readCastles(given *Options) (castles []model.Castle) {
	for _, text := range given.Values["castle"] {
		parts := castleOption.FindStringSubmatch(text)
		if parts == nil {
			given.Refuse("castle", "expected PLAYER:X,Y such as 1:43,88, not %.40q", text)
			break
		}
		number := func(i int, least, most int64) int { return int(given.Parse("castle", parts[i], least, most)) }
		castles = append(
			castles,
			model.Castle{Player: number(1, 1, model.MaxPlayers), X: number(2, -1e9, 1e9), Y: number(3, -1e9, 1e9)},
		)
	}
	return castles
}

// Ask returns the question. That takes about as long as a few games on the map, and a third of their memory.
func (d *MapDraft) Ask(maxRows int64) (*Question, error) {
	o := &d.options
	o.Width, o.Height, o.OpenCells = d.width, d.height, len(d.cells)-bytes.Count(d.cells, []byte{placing.Wall})
	if o.Speeds == nil {
		if o.Speeds = d.speeds; d.players > 0 || d.speeds == nil {
			o.Speeds = slices.Repeat([]int64{1}, cmp.Or(d.players, 2))
		}
	}
	if err := d.seatPlayers(); err != nil {
		return nil, err
	}
	// What makes no difference to the rows makes none to the hash.
	if len(o.Place) < 2 {
		o.Tries, o.Seed = defaultTries, 1
	}
	if len(o.Place) == 0 {
		o.Step, o.Clearance, o.Apart = 1, 0, 1
	}
	s, err := mapSheet{o}.prepare(d.cells, maxWalkedToAsk)
	if none, ok := errors.AsType[*placing.NoPlace](err); ok {
		return nil, model.Errorf(
			model.InvalidParameter,
			"%s: no place is left for the castles: %s",
			cmp.Or(none.Constraint, "place"),
			none.Reason,
		)
	} else if err != nil {
		return nil, err
	}
	q := &Question{
		Kind:     MapKind,
		Options:  model.SweepOptions{MapOptions: o},
		Subject:  d.cells,
		Hash:     mapHash(o, d.cells),
		Rows:     s.rows(),
		Warnings: d.warnings,
		Memory:   s.site.Memory(s.Grain()),
		RowTime:  s.rowTime(),
		Grain:    s.Grain(),
	}
	if pair := s.site.Stranded; pair != nil {
		q.Warnings = append(q.Warnings, model.Warning{Code: "castles_cut_off", Message: fmt.Sprintf(
			"the fixed castles at %d,%d and %d,%d cannot reach each other: walls lie between them",
			pair[0].X,
			pair[0].Y,
			pair[1].X,
			pair[1].Y,
		)})
	}
	return q, CheckRows(big.NewInt(q.Rows), maxRows)
}

// seatPlayers lifts the castles of the placed players, adds the fixed ones, and places whoever is left with none.
func (d *MapDraft) seatPlayers() error {
	o, faults := &d.options, Options{}
	players := game.Counted(len(o.Speeds), "player") + "; give players or speeds"
	for _, player := range o.Place {
		if player > len(o.Speeds) {
			faults.Refuse("place", "there is no player %d among %s", player, players)
		}
	}
	for i, cell := range d.cells {
		if player := int(cell) - '0'; player > len(o.Speeds) {
			faults.Refuse(
				"players",
				"the map has a castle of player %d, at %d,%d, and the sweep has %s",
				player,
				i%d.width,
				i/d.width,
				game.Counted(len(o.Speeds), "player"),
			)
		} else if player > 0 && slices.Contains(o.Place, player) {
			d.cells[i] = placing.Open
		}
	}
	for _, c := range d.castles {
		switch at, digit := c.Y*d.width+c.X, byte('0'+c.Player); {
		case c.Player > len(o.Speeds):
			faults.Refuse("castle", "there is no player %d among %s", c.Player, players)
		case slices.Contains(o.Place, c.Player):
			faults.Refuse("castle", "place=%d would lift this castle; a player is either fixed or placed", c.Player)
		case c.X < 0 || c.X >= d.width || c.Y < 0 || c.Y >= d.height:
			faults.Refuse(
				"castle",
				"%s is off the map, where x is 0 to %d and y is 0 to %d",
				formatCastle(c),
				d.width-1,
				d.height-1,
			)
		case d.cells[at] == placing.Wall:
			faults.Refuse("castle", "%s is on a wall; x is the column and y the row, from 0 at the top left", formatCastle(c))
		case d.cells[at] != placing.Open && d.cells[at] != digit:
			faults.Refuse("castle", "%s is on a castle of player %c", formatCastle(c), d.cells[at])
		default:
			d.cells[at] = digit
		}
	}
	o.Place, o.Castle = o.Place[:0], []string{}
	for player := 1; player <= len(o.Speeds); player++ {
		if bytes.IndexByte(d.cells, byte('0'+player)) < 0 {
			o.Place = append(o.Place, player)
		}
	}
	for i := 0; i < len(d.cells) && len(o.Castle) < 100; i++ {
		if d.cells[i] > '0' {
			o.Castle = append(
				o.Castle,
				formatCastle(model.Castle{Player: int(d.cells[i] - '0'), X: i % d.width, Y: i / d.width}),
			)
		}
	}
	return faults.Err
}

func formatCastle(c model.Castle) string { return fmt.Sprintf("%d:%d,%d", c.Player, c.X, c.Y) }

// mapHash is that of a line of the options, and then the map as a board.
func mapHash(o *model.MapOptions, cells []byte) [sha256.Size]byte {
	sum := sha256.New()
	fmt.Fprintf(
		sum,
		"sweep map step=%d clearance=%d apart=%d any_order=%t tries=%d seed=%d top=%d\n",
		o.Step,
		o.Clearance,
		o.Apart,
		o.AnyOrder,
		o.Tries,
		o.Seed,
		o.Top,
	)
	_ = WriteBoard(sum, o, cells, nil) // a hash takes everything
	return [sha256.Size]byte(sum.Sum(nil))
}

package sweep

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"

	"cairn/internal/game"
	"cairn/internal/solver/placing"
	"cairn/model"
)

// MapKind is the sweep "map", which asks where the players of a board should start.
var MapKind = &Kind{
	Name:    "map",
	Version: placing.Version,
	Open:    func(o model.SweepOptions) Sheet { return mapSheet{o.MapOptions} },
}

// MaxMapCells is the most cells that a map may have.
const MaxMapCells = 1 << 24

// maxWalkedToAsk bounds the search for a first layout that keeps the castles apart, so that it takes some seconds at
// most. The search on a map of up to 2,000,000 open cells always ends by itself before that.
const maxWalkedToAsk = 200_000_000

// These stand for tries and seed in a sweep that runs no search. They are part of its hash, and so must never change.
const (
	unusedTries = 200
	unusedSeed  = 1
)

// Check refuses the options that are wrong whatever the map. Ask does so too, but only once the map has been read.
func (p MapParams) Check() error {
	_, _, err := p.parse()
	return err
}

// parse checks the options, and returns them with the fixed castles that they name.
func (p MapParams) parse() (o *model.MapOptions, castles []model.Castle, err error) {
	o = &model.MapOptions{
		Place:     []int{},
		Step:      p.Step,
		Clearance: p.Clearance,
		Apart:     p.Apart,
		AnyOrder:  p.AnyOrder,
		Tries:     p.Tries,
		Seed:      p.Seed,
		Top:       p.Top,
	}
	for _, text := range p.Castle {
		castle, err := parseCastle(text)
		if err != nil {
			return nil, nil, err
		}
		castles = append(castles, castle)
	}
	if p.Speeds != "" {
		if o.Speeds, err = parseList("speeds", p.Speeds); err != nil {
			return nil, nil, err
		}
	}
	placed, placeErr := parseList("place", p.Place...)
	for _, player := range placed {
		o.Place = append(o.Place, int(player))
	}
	return o, castles, cmp.Or(
		checkOptional("players", p.Players),
		checkNumber("step", p.Step),
		checkNumber("clearance", p.Clearance),
		checkNumber("apart", p.Apart),
		checkNumber("top", p.Top),
		checkNumber("tries", p.Tries),
		checkNumber("seed", p.Seed),
		placeErr,
		checkSpeedCount(len(o.Speeds), p.Players),
	)
}

func checkSpeedCount(speeds, players int) error {
	switch {
	case speeds > model.MaxPlayers:
		return badOption("speeds", "%d are over the limit of %d players", speeds, model.MaxPlayers)
	case speeds > 0 && players > 0 && speeds != players:
		return badOption("players", "%d disagrees with %s", players, game.Counted(speeds, "speed"))
	}
	return nil
}

var castleOption = regexp.MustCompile(`^ *([0-9]+) *: *(-?[0-9]+) *, *(-?[0-9]+) *$`)

func parseCastle(text string) (model.Castle, error) {
	parts := castleOption.FindStringSubmatch(text)
	if parts == nil {
		return model.Castle{}, badOption("castle", "expected PLAYER:X,Y such as 1:43,88, not %.40q", text)
	}
	coordinate := bounds{-1e9, 1e9}
	player, playerErr := bounds{1, model.MaxPlayers}.parse("castle", parts[1])
	x, xErr := coordinate.parse("castle", parts[2])
	y, yErr := coordinate.parse("castle", parts[3])
	return model.Castle{Player: int(player), X: int(x), Y: int(y)}, cmp.Or(playerErr, xErr, yErr)
}

func formatCastle(c model.Castle) string { return fmt.Sprintf("%d:%d,%d", c.Player, c.X, c.Y) }

// Ask checks the options against the map, and returns their question, which takes the map's cells for its own.
// That takes about as long as a few games on the map, and a third of their memory.
func (t *Terrain) Ask(p MapParams, maxRows int64) (*Question, error) {
	o, castles, err := p.parse()
	if err != nil {
		return nil, err
	}
	o.Width, o.Height = t.width, t.height
	o.OpenCells = len(t.cells) - bytes.Count(t.cells, []byte{placing.Wall})
	if o.Speeds == nil {
		o.Speeds = t.speeds
		if p.Players > 0 || t.speeds == nil {
			o.Speeds = slices.Repeat([]int64{1}, cmp.Or(p.Players, 2))
		}
	}
	if err := t.seatPlayers(o, castles); err != nil {
		return nil, err
	}
	// An option that makes no difference to the rows must make none to the hash.
	if len(o.Place) < 2 {
		o.Tries = unusedTries
		o.Seed = unusedSeed
	}
	if len(o.Place) == 0 {
		o.Step = 1
		o.Clearance = 0
		o.Apart = 1
	}
	s, err := mapSheet{o}.prepare(t.cells, maxWalkedToAsk)
	if none, ok := errors.AsType[*placing.NoPlace](err); ok {
		return nil, badOption(cmp.Or(none.Constraint, "place"), "no place is left for the castles: %s", none.Reason)
	}
	if err != nil {
		return nil, err
	}
	q := &Question{
		Kind:     MapKind,
		Options:  model.SweepOptions{MapOptions: o},
		Subject:  t.cells,
		Hash:     mapHash(o, t.cells),
		Rows:     s.rows(),
		Warnings: t.warnings,
		Memory:   s.site.Memory(s.Grain()),
		RowTime:  s.rowTime(),
		Grain:    s.Grain(),
	}
	if pair := s.site.Stranded; pair != nil {
		const format = "the fixed castles at %d,%d and %d,%d cannot reach each other: walls lie between them"
		message := fmt.Sprintf(format, pair[0].X, pair[0].Y, pair[1].X, pair[1].Y)
		q.Warnings = append(q.Warnings, model.Warning{Code: "castles_cut_off", Message: message})
	}
	return q, CheckRows(big.NewInt(q.Rows), maxRows)
}

// maxListedCastles is how many of its fixed castles a sweep's options show.
const maxListedCastles = 100

// seatPlayers lifts the castles of the placed players and adds the fixed ones. Then it lists in the options the
// castles that stand, and as placed every player who is left with none.
func (t *Terrain) seatPlayers(o *model.MapOptions, castles []model.Castle) error {
	if err := t.liftCastles(o); err != nil {
		return err
	}
	for _, c := range castles {
		if err := t.addCastle(o, c); err != nil {
			return err
		}
	}
	o.Place = o.Place[:0]
	for player := 1; player <= len(o.Speeds); player++ {
		if bytes.IndexByte(t.cells, byte('0'+player)) < 0 {
			o.Place = append(o.Place, player)
		}
	}
	o.Castle = []string{}
	for i := 0; i < len(t.cells) && len(o.Castle) < maxListedCastles; i++ {
		if t.cells[i] > '0' {
			castle := model.Castle{Player: int(t.cells[i] - '0'), X: i % t.width, Y: i / t.width}
			o.Castle = append(o.Castle, formatCastle(castle))
		}
	}
	return nil
}

func (t *Terrain) liftCastles(o *model.MapOptions) error {
	for _, player := range o.Place {
		if player > len(o.Speeds) {
			return noSuchPlayer("place", player, len(o.Speeds))
		}
	}
	for i, cell := range t.cells {
		switch player := int(cell) - '0'; {
		case player > len(o.Speeds):
			const format = "the map has a castle of player %d, at %d,%d, and the sweep has %s"
			return badOption("players", format, player, i%t.width, i/t.width, game.Counted(len(o.Speeds), "player"))
		case player > 0 && slices.Contains(o.Place, player):
			t.cells[i] = placing.Open
		}
	}
	return nil
}

func (t *Terrain) addCastle(o *model.MapOptions, c model.Castle) error {
	at := c.Y*t.width + c.X
	digit := byte('0' + c.Player)
	name := formatCastle(c)
	switch {
	case c.Player > len(o.Speeds):
		return noSuchPlayer("castle", c.Player, len(o.Speeds))
	case slices.Contains(o.Place, c.Player):
		return badOption("castle", "place=%d would lift this castle; a player is either fixed or placed", c.Player)
	case c.X < 0 || c.X >= t.width || c.Y < 0 || c.Y >= t.height:
		const format = "%s is off the map, where x is 0 to %d and y is 0 to %d"
		return badOption("castle", format, name, t.width-1, t.height-1)
	case t.cells[at] == placing.Wall:
		return badOption("castle", "%s is on a wall; x is the column and y the row, from 0 at the top left", name)
	case t.cells[at] != placing.Open && t.cells[at] != digit:
		return badOption("castle", "%s is on a castle of player %c", name, t.cells[at])
	}
	t.cells[at] = digit
	return nil
}

func noSuchPlayer(option string, player, players int) error {
	const format = "there is no player %d among %s; give players or speeds"
	return badOption(option, format, player, game.Counted(players, "player"))
}

// mapHash hashes a line of the options, and then the map as a board.
func mapHash(o *model.MapOptions, cells []byte) [sha256.Size]byte {
	const format = "sweep map step=%d clearance=%d apart=%d any_order=%t tries=%d seed=%d top=%d\n"
	sum := sha256.New()
	fmt.Fprintf(sum, format, o.Step, o.Clearance, o.Apart, o.AnyOrder, o.Tries, o.Seed, o.Top)
	_ = WriteBoard(sum, o, cells, nil) // Writing to a hash cannot fail.
	return [sha256.Size]byte(sum.Sum(nil))
}

package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/internal/games"
	"cairn/internal/games/boardgame"
	"cairn/internal/games/stonegame"
	"cairn/internal/model"
)

// The fields of a game, in the order of jsonKeys.
const (
	gameField = iota
	nameField
	speedsField
	gridField
	stonesField
	movesField
	misereField
)

var jsonKeys = [...]string{"game", "name", "speeds", "grid", "stones", "moves", "misere"}

// object holds a game's fields. One that is absent or null has no raw text.
type object [len(jsonKeys)]value

func (o *object) has(field int) bool { return o[field].raw != nil }

// parse reads the frame into g.
func (j *jsonReader) parse(g *Entry) *Error {
	if j.broken = !json.Valid(j.frame); j.broken {
		j.giveBack()
	}
	if j.frame[0] != '{' {
		first, _ := decodeRune(j.frame)
		return j.errorAt(0, "unexpected %s where a game, a JSON object, should start", describe(first))
	}
	if j.broken {
		return j.syntaxFault()
	}
	var o object
	err := j.readFields(&o)
	if o.has(nameField) {
		if fault := readName(o[nameField], g); fault != "" && err == nil {
			err = j.errorAt(o[nameField].at, "%s", fault)
		}
	}
	if err != nil {
		return err
	}
	switch kind, err := j.readKind(&o); {
	case err != nil:
		return err
	case kind == stonegame.Type:
		return j.readStones(&o, g)
	}
	if err = j.readBoard(&o); err == nil {
		g.Game = j.grid.game()
	}
	return err
}

func (j *jsonReader) syntaxFault() *Error {
	frame := bytes.TrimRight(j.frame, " \n")
	err := json.Unmarshal(frame, &struct{}{})
	index := len(frame)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset > 0 && strings.HasPrefix(err.Error(), "invalid") {
		index = int(syntax.Offset) - 1
		if r, _ := decodeRune(frame[index:]); r < ' ' || r > '~' {
			return j.errorAt(index, "broken JSON: unexpected %s", describe(r))
		}
	}
	return j.errorAt(index, "broken JSON: %v", err)
}

// readFields sorts the frame's values into o, and returns the first fault among the keys.
func (j *jsonReader) readFields(o *object) (err *Error) {
	var seen [len(jsonKeys)]bool
	var key value
	for part := range (value{raw: j.frame}).parts() {
		if key.raw == nil {
			key = part
			continue
		}
		name := string(key.text())
		field := slices.IndexFunc(jsonKeys[:], func(known string) bool { return strings.EqualFold(name, known) })
		if spellsMisere(name) {
			field = misereField
		}
		switch {
		case field < 0 && err == nil:
			err = j.errorAt(key.at, "unknown field %s: a game has %s", excerpt(name), strings.Join(jsonKeys[:], ", "))
		case field >= 0 && seen[field] && err == nil:
			err = j.errorAt(key.at, "the field %s is repeated", excerpt(name))
		case field >= 0 && !seen[field]:
			if seen[field] = true; !part.isNull() {
				o[field] = part
			}
		}
		key = value{}
	}
	return err
}

func readName(v value, g *Entry) (fault string) {
	name := v.text()
	switch {
	case !v.isString() && !isDigit(v.raw[0]):
		return "the name must be a string"
	case len(name) > MaxNameBytes:
		return "the name is over the limit of " + grouped(MaxNameBytes) + " bytes"
	}
	g.Name = model.CleanText(string(name))
	return ""
}

func (j *jsonReader) readKind(o *object) (*game.Type, *Error) {
	kind := stonegame.Type
	if o.has(gameField) {
		name := strings.ToLower(string(o[gameField].text()))
		if kind = games.All.Named(name); kind != stonegame.Type && kind != boardgame.Type {
			return nil, j.errorAt(o[gameField].at, "unknown game %s: it is %s or %s", excerpt(name), boardgame.Type.Name, stonegame.Type.Name)
		}
	} else if o.has(gridField) || o.has(speedsField) {
		kind = boardgame.Type
	}
	needed, foreign := []int{speedsField, gridField}, []int{stonesField, movesField, misereField}
	if kind == stonegame.Type {
		needed, foreign = foreign[:1], needed
	}
	for _, field := range foreign {
		if o.has(field) {
			return nil, j.errorAt(o[field].at, "the field %q does not belong in a game of %s", jsonKeys[field], kind.Name)
		}
	}
	for _, field := range needed {
		if !o.has(field) {
			return nil, j.errorAt(0, "the field %q is missing: a game has stones, or else speeds and a grid", jsonKeys[field])
		}
	}
	return kind, nil
}

// numbers appends an array's numbers to list.
func (j *jsonReader) numbers(list []int64, v value, b bounds) ([]int64, *Error) {
	if !v.isArray() {
		return nil, j.errorAt(v.at, "expected an array of numbers, such as [1,3]")
	}
	for part := range v.parts() {
		n, fault := part.number(b)
		if fault != "" {
			return nil, j.errorAt(part.at, "%s", fault)
		}
		// Far more than any game needs, repeats included; it bounds memory.
		if list = append(list, n); len(list) > 100*stonegame.MaxMoves {
			return nil, j.errorAt(v.at, "the array is over the limit of %s numbers", grouped(100*stonegame.MaxMoves))
		}
	}
	return list, nil
}

func (j *jsonReader) readStones(o *object, e *Entry) *Error {
	g := stonegame.Game{Rule: stonegame.DefaultRule(j.options.Defaults)}
	var fault string
	if g.Heap, fault = o[stonesField].number(heapBounds); fault != "" {
		return j.errorAt(o[stonesField].at, "%s", fault)
	}
	if o.has(movesField) {
		moves, err := j.numbers(nil, o[movesField], moveBounds)
		if err != nil {
			return err
		}
		if g.Rule.Moves, fault = tidyMoves(moves); fault != "" {
			return j.errorAt(o[movesField].at, "%s", fault)
		}
	}
	if o.has(misereField) {
		word := strings.ToLower(string(o[misereField].text()))
		if g.Rule.Misere = word == "true"; word != "true" && word != "false" {
			return j.errorAt(o[misereField].at, "misere must be true or false")
		}
	}
	e.Game = g
	return nil
}

package input

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"cairn/internal/game"
	"cairn/model"
)

// The fields of a game, in the order of jsonKeys.
const (
	gameField = iota
	nameField
	speedsField
	gridField
	stonesField
	heapsField
	fromField
	toField
	movesField
	anyMoveField
	misereField
	hashField
)

var jsonKeys = [...]string{
	"game", "name", "speeds", "grid", "stones", "heaps", "from", "to", "moves", "any_move", "misere", "hash",
}

// spelling lists the JSON fields of a type of game. The fields that it needs tell it from the other types,
// and those that it takes are optional.
type spelling struct {
	*game.Type
	needs, takes []int
}

var jsonSpellings = []spelling{
	{game.BoardType, []int{speedsField, gridField}, nil},
	{game.StonesType, []int{stonesField}, []int{movesField, misereField}},
	{game.HeapsType, []int{heapsField}, []int{movesField, anyMoveField, misereField}},
	{game.RangeType, []int{fromField, toField}, []int{movesField, misereField}},
}

// object holds a game's fields. One that is absent or null has no raw text.
type object [len(jsonKeys)]value

func (o *object) has(field int) bool { return o[field].raw != nil }

// parse reads the frame into g.
func (j *jsonReader) parse(g *Entry) *Error {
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
	if o.has(hashField) {
		return j.readHash(&o)
	}
	kind, err := j.readKind(&o)
	if err != nil {
		return err
	}
	if kind.Type != game.BoardType {
		g.Game, err = j.readStones(&o, kind.Type, kind.needs)
		return err
	}
	err = j.readBoard(&o)
	if err == nil {
		g.Game = j.grid.game()
	}
	return err
}

// readFields sorts the frame's values into o, and returns the first fault among the keys.
func (j *jsonReader) readFields(o *object) (err *Error) {
	var seen [len(jsonKeys)]bool
	for member := range slices.Chunk(j.members, 2) {
		key := member[0]
		part := member[1]
		if tooLong := j.checkScalar(key); tooLong != nil {
			return cmp.Or(err, tooLong)
		}
		name := string(key.text())
		field := slices.IndexFunc(jsonKeys[:], func(known string) bool { return strings.EqualFold(name, known) })
		if field < 0 && spellsMisere(name) {
			field = misereField
		}
		if field != gridField {
			if tooLong := j.checkScalars(part); tooLong != nil {
				return cmp.Or(err, tooLong)
			}
		}
		switch {
		case field < 0 && err == nil:
			err = j.errorAt(key.at, "unknown field %s: a game has %s", excerpt(name), strings.Join(jsonKeys[:], ", "))
		case field >= 0 && seen[field] && err == nil:
			err = j.errorAt(key.at, "the field %s is repeated", excerpt(name))
		case field >= 0 && !seen[field]:
			seen[field] = true
			if !part.isNull() {
				o[field] = part
			}
		}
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

func (j *jsonReader) readKind(o *object) (kind spelling, err *Error) {
	const missing = "the field %q is missing: a game has stones, heaps, from and to, or else speeds and a grid"
	i := slices.IndexFunc(jsonSpellings, func(s spelling) bool { return slices.ContainsFunc(s.needs, o.has) })
	if o.has(gameField) {
		name := strings.ToLower(string(o[gameField].text()))
		i = slices.IndexFunc(jsonSpellings, func(s spelling) bool { return s.Name == name })
		if i < 0 {
			const format = "unknown game %s: it is expansion, stones, heaps or range"
			return kind, j.errorAt(o[gameField].at, format, excerpt(name))
		}
	} else if i < 0 {
		return kind, j.errorAt(0, missing, jsonKeys[stonesField])
	}
	kind = jsonSpellings[i]
	for field := nameField + 1; field < len(o); field++ {
		if o.has(field) && !slices.Contains(kind.needs, field) && !slices.Contains(kind.takes, field) {
			const format = "the field %q does not belong in a game of %s"
			return kind, j.errorAt(o[field].at, format, jsonKeys[field], kind.Name)
		}
	}
	for _, field := range kind.needs {
		if !o.has(field) {
			return kind, j.errorAt(0, missing, jsonKeys[field])
		}
	}
	return kind, nil
}

// numbers appends an array's numbers to list.
func (j *jsonReader) numbers(list []int64, v value, b bounds) (_ []int64, err *Error) {
	if !v.isArray() {
		return nil, j.errorAt(v.at, "expected an array of numbers, such as [1,3]")
	}
	for part := range j.parts(v) {
		if list, err = j.appendNumber(list, part, b); err != nil {
			return nil, err
		}
		if len(list) > maxListed {
			return nil, j.errorAt(v.at, "the array is over the limit of %s numbers", grouped(maxListed))
		}
	}
	return list, nil
}

func (j *jsonReader) appendNumber(list []int64, v value, b bounds) ([]int64, *Error) {
	if b == moveBounds && bytes.Contains(v.raw, []byte("..")) && v.isString() {
		run, err := j.readMoves(v)
		return append(list, run...), err
	}
	n, fault := v.number(b)
	if fault != "" {
		return nil, j.errorAt(v.at, "%s", fault)
	}
	return append(list, n), nil
}

// readBool returns the value of a boolean field, or the given default if the field is absent.
func (j *jsonReader) readBool(o *object, field int, absent bool) (bool, *Error) {
	if !o.has(field) {
		return absent, nil
	}
	word := strings.ToLower(string(o[field].text()))
	if word != "true" && word != "false" {
		return false, j.errorAt(o[field].at, "%s must be true or false", jsonKeys[field])
	}
	return word == "true", nil
}

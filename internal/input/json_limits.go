package input

import (
	"bytes"
	"unicode/utf8"
)

// maxJSONScalar bounds a key, a number, and any string outside a grid. Reading one takes up to twenty times its size.
// The longest that makes sense, a list of 10,000 moves, is under 200 KB.
const maxJSONScalar = 1 << 20

// checkScalars refuses a value that is too long to be read, or an array that holds one.
func (j *jsonReader) checkScalars(v value) *Error {
	if len(v.raw) <= maxJSONScalar {
		return nil
	}
	if !v.isArray() {
		return j.checkScalar(v)
	}
	for part := range j.parts(v) {
		if err := j.checkScalar(part); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonReader) checkScalar(v value) *Error {
	if len(bytes.TrimRight(v.raw, ` "`)) <= maxJSONScalar {
		return nil
	}
	return j.errorAt(v.at, "this JSON value is over the limit of 1 MiB; only a grid or an array may be longer")
}

// checkGrid refuses a large grid that is not UTF-8, since decoding it would triple its size.
func (j *jsonReader) checkGrid(grid value) *Error {
	if len(grid.raw) <= maxJSONScalar || utf8.Valid(grid.raw) {
		return nil
	}
	return j.errorAt(grid.at, "the grid holds bytes that are not UTF-8; its cells are ., # and the players' digits")
}

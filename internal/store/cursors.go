package store

import (
	"strconv"
	"strings"

	"cairn/model"
)

var errBadCursor = model.Errorf(model.InvalidParameter, "cursor: this is not a cursor of this list")

// cursorKind is the mark between a cursor's two numbers. Each list has its own, and so refuses another's cursor.
type cursorKind string

const (
	resultsCursor cursorKind = "-"
	itemsCursor   cursorKind = "_"
	feedCursor    cursorKind = "."
)

// format writes two numbers, neither negative, as a cursor.
func (k cursorKind) format(a, b int64) string {
	return strconv.FormatInt(a, 36) + string(k) + strconv.FormatInt(b, 36)
}

// parse reads a cursor of format. The first number may be a time in microseconds, and so is no larger than any such.
func (k cursorKind) parse(cursor string) (a, b int64, err error) {
	first, second, _ := strings.Cut(cursor, string(k))
	x, err1 := strconv.ParseUint(first, 36, 56)
	y, err2 := strconv.ParseUint(second, 36, 62)
	if err1 != nil || err2 != nil {
		return 0, 0, errBadCursor
	}
	return int64(x), int64(y), nil
}

// nextCursor returns the cursor after the first so many rows, or nil if there are no others.
// A list therefore fetches one row more than it means to show.
func nextCursor[R any](rows []R, shown int, cursorAfter func(R) string) *string {
	if len(rows) <= shown {
		return nil
	}
	return new(cursorAfter(rows[shown-1]))
}

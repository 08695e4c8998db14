package input

import (
	"bytes"
	"fmt"
	"math"

	"cairn/internal/game"
	"cairn/internal/solver/expansion"
)

// bounds are the values that some number of a game may take.
type bounds struct {
	what        string
	least, most int64
}

var (
	rowBounds    = bounds{"the number of rows", 1, game.MaxSide}
	colBounds    = bounds{"the number of columns", 1, game.MaxSide}
	playerBounds = bounds{"the number of players", 1, expansion.MaxPlayers}
	speedBounds  = bounds{"a speed", 1, game.MaxSpeed}
	heapBounds   = bounds{"the heap of stones", 0, game.MaxHeap}
	moveBounds   = bounds{"a move", 1, game.MaxMove}
)

// check returns what is wrong with n, if anything.
func (b bounds) check(n int64) string {
	switch {
	case n < b.least:
		return fmt.Sprintf("%s is %d, but must be at least %d", b.what, n, b.least)
	case n > b.most && n != huge:
		return fmt.Sprintf("%s is %d, over the limit of %s", b.what, n, grouped(b.most))
	case n > b.most:
		return fmt.Sprintf("%s is over the limit of %s", b.what, grouped(b.most))
	}
	return ""
}

func (b bounds) negative() string {
	return fmt.Sprintf("%s is negative, but must be at least %d", b.what, b.least)
}

func (b bounds) fractional() string { return b.what + " has a fraction, but must be a whole number" }

// huge stands for any number too large to hold. It is beyond all bounds.
const huge = math.MaxInt64

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func allDigits(text []byte) bool {
	_, n := leadingDigits(text)
	return n > 0 && n == len(text)
}

// leadingDigits returns the number that text starts with, and its length.
func leadingDigits(text []byte) (value int64, length int) {
	for ; length < len(text) && isDigit(text[length]); length++ {
		value = appendDigit(value, text[length])
	}
	return value, length
}

func appendDigit(value int64, digit byte) int64 {
	if value > (huge-9)/10 {
		return huge
	}
	return value*10 + int64(digit-'0')
}

// exponent reads what follows the e of 1e12. The length is zero if that is not an exponent.
func exponent(text []byte) (value int64, length int) {
	sign := 0
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		sign = 1
	}
	value, digits := leadingDigits(text[sign:])
	if digits == 0 {
		return 0, 0
	}
	value = min(value, math.MaxInt32)
	if text[0] == '-' {
		value = -value
	}
	return value, sign + digits
}

// scaled returns digits times a power of ten, exactly, if that is a whole number.
func scaled(digits []byte, power int64) (value int64, whole bool) {
	significant := bytes.TrimRight(digits, "0")
	power += int64(len(digits) - len(significant))
	value, _ = leadingDigits(significant)
	for ; power > 0 && value != 0 && value != huge; power-- {
		value = appendDigit(value, '0')
	}
	return value, power >= 0 || value == 0
}

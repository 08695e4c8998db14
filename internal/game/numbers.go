package game

import (
	"bytes"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Digits is a number that may be too long for a spreadsheet to keep.
// A submitter may write it as a number or as a string.
type Digits string

// MoveList is moves as a submitter writes them: an array, or a text such as "1..5".
type MoveList []int64

// AppendNumbers writes a list as canonical texts have it.
func AppendNumbers(text []byte, separator byte, numbers ...int64) []byte {
	for i, n := range numbers {
		if i > 0 {
			text = append(text, separator)
		}
		text = strconv.AppendInt(text, n, 10)
	}
	return text
}

// ParseNumbers reads a list that [AppendNumbers] could have written. It must hold at least one number, and no
// negative one.
func ParseNumbers(text []byte, separator byte) (numbers []int64, ok bool) {
	numbers = make([]int64, 0, bytes.Count(text, []byte{separator})+1)
	for digits := range bytes.SplitSeq(text, []byte{separator}) {
		n, err := strconv.ParseInt(string(digits), 10, 64)
		if err != nil || digits[0] < '1' && string(digits) != "0" {
			return nil, false
		}
		numbers = append(numbers, n)
	}
	return numbers, true
}

// Counted counts a noun: "1 item", "2,000 items".
func Counted[N int | int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}

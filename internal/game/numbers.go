package game

import (
	"bytes"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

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

// ParseNumbers reads a list that [AppendNumbers] could have written, of at least one number and none negative.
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

package input

import (
	"bytes"
	"regexp"
)

// This file tells commas that group thousands from commas that separate the numbers of a list.

var groupedNumber = regexp.MustCompile(`[0-9]{1,3}(,[0-9]{3})+`)

// checkCommas refuses an otherwise valid line of one heap or a range, if a number in it, such as 1,500, could also
// be a list. A number is not in doubt if a group starts with 0, as in 1,050, or if it fills a quoted cell.
func checkCommas(l *line) *Error {
	subject := l.text
	if rule := bytes.IndexAny(subject, "mM"); rule >= 0 {
		subject = subject[:rule]
	}
	if bytes.IndexByte(subject, ',') < 0 {
		return nil
	}
	for _, at := range groupedNumber.FindAllIndex(subject, -1) {
		number := subject[at[0]:at[1]]
		fillsQuotedCell := at[1] <= l.quoteEnd && l.quoteEnd <= len(subject)
		if fillsQuotedCell || bytes.Contains(number, []byte(",0")) {
			continue
		}
		return l.errorAt(at[0],
			"%[1]s may be one number or a list: write %[2]s for one, or heaps=%[1]s for several heaps",
			number, bytes.ReplaceAll(number, []byte(","), []byte("_")))
	}
	return nil
}

// checkMoveCommas refuses the move 050 of "1,050", where the comma was surely meant to group thousands.
func checkMoveCommas(f *fields) *Error {
	_, digits := leadingDigits(f.text)
	if digits != 3 || f.text[0] != '0' || !bytes.HasSuffix(f.line.text[:f.at], []byte(",")) {
		return nil
	}
	return f.line.errorAt(f.at,
		"the move %s starts with 0: in moves, commas always separate, so write a thousand as 1000",
		excerpt(string(f.text)))
}

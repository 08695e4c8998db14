package input

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file tells a title, which is skipped, from a first line that may be a rule or a mistyped game.

// separatorHint matches the line by which a CSV file tells Excel its separator.
var separatorHint = regexp.MustCompile(`^sep=[,;]*$`)

// ruleWord matches every form of the words in which people state a rule.
var ruleWord = regexp.MustCompile(`(?i)^(tak(e|es|en|ing|ers?|eaways?)|took|(re)?mov(e|es|ed|ing|ers?|als?|able)|` +
	`win(s|ning|nings|ners?)?|won|los(e|es|t|ing|ers?|s|ses)|mis[eè]res?)$`)

const (
	monthPattern = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|` +
		`sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\.?`
	dayPattern   = `\d\d?(st|nd|rd|th|\.)?`
	clockPattern = `\d\d?:\d\d(:\d\d(\.\d+)?)?(z| ?[+-]\d\d:?\d\d)?`
)

// date matches a date, with any time of day after it. It needs a year, so 1/3/4 is none.
var date = regexp.MustCompile(`(?i)(` + strings.Join([]string{
	`(19|20)\d\d ?[-/.년年] ?\d\d?( ?[-/.월月] ?\d\d?[일日]?)?`,
	`\d\d?[-/.] ?\d\d?[-/.] ?(19|20)\d\d`,
	`\d\d?/\d\d?/\d\d\b`,
	`\d\d[-.]\d\d[-.]\d\d\b`,
	dayPattern + `[ -]` + monthPattern + `[ ,-]+(19|20)?\d\d`,
	monthPattern + ` ` + dayPattern + `,? (19|20)\d\d`,
}, "|") + `)([t ,]+` + clockPattern + `)?`)

// missingValue matches what programs write in place of a number that they do not have.
var missingValue = regexp.MustCompile(`(?i)^(nan|n/?a|null|inf|infinity)$`)

var numberInTitle = regexp.MustCompile(`\p{Nd}+(\.\p{Nd}+)?`)

// startsWithWords reports whether a first line has the form of a title, whatever its words say.
func startsWithWords(line string) bool {
	if cell := strings.Trim(line, `",;`); strings.HasPrefix(line, `"`) && !strings.Contains(cell, `"`) {
		line = cell
	}
	if strings.Contains(line, "=") {
		return separatorHint.MatchString(line)
	}
	if first, _ := utf8.DecodeRuneInString(line); unicode.IsLetter(first) {
		return true
	}
	return !utf8.ValidString(line) && line[0] >= utf8.RuneSelf && !isLegacyNumber(line)
}

// isLegacyNumber reports whether a line that is not UTF-8 starts with a digit after all: a
// full-width one of CP949 or GBK, or a plain one after the odd spaces of those or of Latin-1.
func isLegacyNumber(line string) bool {
	line = strings.TrimLeft(strings.NewReplacer("\xa0", "", "\xa1\xa1", "").Replace(line), " ")
	return line >= "0" && line < ":" || line >= "\xa3\xb0" && line < "\xa3\xba"
}

// doubtAboutTitle says why a line that starts with words cannot be skipped. It returns "" if the line is a title.
func doubtAboutTitle(line string) string {
	const giveTheRule = "remove the line, and give any rule with --moves and --misere, " +
		"or after each heap, as in 5 moves=1,3,4"
	line = strings.ReplaceAll(line, "\xe8re", "ère") // This is how Latin-1 ends "misère".
	line = norm.NFKC.String(line)

	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if ruleWord.MatchString(word) {
			return "may be a title or a rule, since it has the word " + excerpt(word) + ": " + giveTheRule
		}
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`",;`, r) })
	if len(words) == 1 && numberInTitle.MatchString(line) {
		return "may be a title or a mistyped game, since it is one word of letters and digits: correct it or remove it"
	}
	if len(words) == 1 && missingValue.MatchString(words[0]) {
		return "may be a title or a heap whose number is missing: correct it or remove it"
	}
	if len(numberInTitle.FindAllString(date.ReplaceAllString(line, " "), 2)) == 2 {
		return "may be a title, a rule or a mistyped game, since it has several numbers: correct it, or " + giveTheRule
	}
	return ""
}

// takeTitle moves past a first line that starts with words and is length bytes long.
// It warns that it skipped a title, or records a fault if the line may be something else.
func (r *Reader) takeTitle(title string, length int) {
	if doubt := doubtAboutTitle(title); doubt != "" {
		r.titleFault = r.errorHere("the first line, %s, %s", excerpt(title), doubt)
		r.skip(length)
		return
	}
	line := r.line
	r.warn("title_skipped", line, "skipped the title "+excerpt(title))
	r.skip(length)
	if next, _ := r.skipBlank(); next == endOfInput && r.fatal == nil {
		r.fatal = errorAt(line, 1, "the file holds no game, only the title %s", excerpt(title))
	}
}

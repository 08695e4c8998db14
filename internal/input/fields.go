package input

// fields walks the parts of a line that spaces, or one comma or semicolon, separate.
type fields struct {
	line *line
	text []byte // the current field
	at   int    // its index in the line
	err  *Error // an empty field, which ends the walk
}

func (f *fields) next() bool {
	text := f.line.text
	i := f.at + len(f.text)
	commaAllowed := len(f.text) > 0
	for ; i < len(text) && isSeparator(text[i]); i++ {
		if text[i] != ' ' && !commaAllowed {
			separator := map[byte]string{',': "comma", ';': "semicolon"}[text[i]]
			f.err = f.line.errorAt(i, "empty field before this %s", separator)
			return false
		}
		commaAllowed = commaAllowed && text[i] == ' '
	}
	end := i
	for end < len(text) && !isSeparator(text[end]) {
		end++
	}
	f.text = text[i:end]
	f.at = i
	return end > i
}

// number reads the current field as a plain whole number within bounds.
func (f *fields) number(b bounds) (int64, *Error) {
	n, digits := leadingDigits(f.text)
	switch {
	case len(f.text) > 1 && f.text[0] == '-' && isDigit(f.text[1]):
		return 0, f.line.errorAt(f.at, "%s", b.negative())
	case digits < len(f.text):
		return 0, f.line.unexpected(f.at+digits, "in "+b.what+", which must be a whole number")
	}
	if fault := b.check(n); fault != "" {
		return 0, f.line.errorAt(f.at, "%s", fault)
	}
	return n, nil
}

// missing returns the empty field that ended the walk, or else a fault at the end of the line.
func (f *fields) missing(format string, args ...any) *Error {
	if f.err != nil {
		return f.err
	}
	return f.line.errorAt(len(f.line.text), format, args...)
}

// leadingNumbers counts the plain numbers that a line starts with.
func leadingNumbers(l *line) int {
	n := 0
	for f := (fields{line: l}); f.next() && allDigits(f.text); {
		n++
	}
	return n
}

func countFields(l *line) int {
	n := 0
	for f := (fields{line: l}); f.next(); {
		n++
	}
	return n
}

// onlyNumbers reports whether a line holds n plain numbers and nothing else.
func onlyNumbers(l *line, n int) bool {
	return l != nil && leadingNumbers(l) == n && countFields(l) == n
}

func isSeparator(c byte) bool { return c == ' ' || c == ',' || c == ';' }

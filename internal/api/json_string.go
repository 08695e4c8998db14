package api

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"cairn/internal/input"
	"cairn/model"
)

// stringPiece is how much of a JSON string is decoded at once.
// A JSON library would hold the whole string in memory, several times over.
const stringPiece = 64 << 10

const jsonSpace = " \t\r\n"

var (
	errStringTooLarge = model.Errorf(model.TooLarge,
		"a text in a JSON string is over the limit of %s; send it as text/plain, or as a file",
		model.FormatBytes(input.MaxJSONBytes))
	errBrokenString = model.Errorf(model.InvalidInput,
		"the body starts as a JSON string, but is not one whole and valid string; "+
			"mend it, or send the text as text/plain")
)

// unquoted returns the content of a body that is one JSON string, which is how generated clients send a text.
// It returns any other body unchanged.
func unquoted(body io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(body, 16)
	first, err := buffered.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(first) != `"` {
		return buffered, nil
	}

	quoted := bufio.NewReaderSize(bound{input.MaxJSONBytes, errStringTooLarge}.on(buffered), stringPiece)
	head, err := quoted.Peek(stringPiece)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !startsOneString(head) {
		return quoted, nil // the reader of games says what is wrong with it
	}
	_, _ = quoted.Discard(len(`"`)) // it is in the buffer
	return &stringReader{quoted: quoted}, nil
}

// startsOneString reports whether the first piece of a body is a JSON string, or the start of a longer one.
func startsOneString(head []byte) bool {
	if len(head) < stringPiece {
		return json.Valid(head)
	}
	var text string
	err := json.NewDecoder(bytes.NewReader(head)).Decode(&text)
	return errors.Is(err, io.ErrUnexpectedEOF) || json.Valid(head)
}

// stringReader reads the content of a JSON string whose opening quote has been taken.
type stringReader struct {
	quoted  *bufio.Reader
	piece   []byte // the latest piece, as a JSON string of its own
	text    []byte // its content
	decoded []byte // the part of text that is still to be read
	end     error
}

func (s *stringReader) Read(p []byte) (int, error) {
	for len(s.decoded) == 0 && s.end == nil {
		s.end = s.decodePiece()
	}
	if len(s.decoded) == 0 {
		return 0, s.end
	}
	n := copy(p, s.decoded)
	s.decoded = s.decoded[n:]
	return n, nil
}

// decodePiece decodes the next piece of the string. After the last, it returns io.EOF.
func (s *stringReader) decodePiece() error {
	next, err := s.quoted.Peek(stringPiece)
	bodyEnds := errors.Is(err, io.EOF)
	if err != nil && !bodyEnds {
		return err
	}
	length, closed := wholeCharacters(next)
	if bodyEnds && !closed {
		return errBrokenString
	}
	s.piece = append(s.piece[:0], '"')
	s.piece = append(s.piece, next[:length]...)
	s.piece = append(s.piece, '"')
	if !json.Valid(s.piece) {
		return errBrokenString
	}
	s.text, _ = jsontext.AppendUnquote(s.text[:0], s.piece) // what is not UTF-8 becomes U+FFFD
	s.decoded = s.text
	_, _ = s.quoted.Discard(length) // it is in the buffer
	if !closed {
		return nil
	}
	_, _ = s.quoted.Discard(len(`"`))
	return s.expectEnd()
}

// surrogatePair matches the two escapes that stand for one character beyond the first 65,536.
var surrogatePair = regexp.MustCompile(`^(?i)\\ud[89ab]..\\ud[c-f]..`)

// wholeCharacters returns how much of a piece comes before the closing quote.
// If that is not in the piece, it returns a length that splits no character and no escape.
func wholeCharacters(piece []byte) (length int, closed bool) {
	const longestEscape = len(`\ud83d\ude00`)
	for length < len(piece) && piece[length] != '"' {
		rest := piece[length:]
		if len(piece) == stringPiece && len(rest) < longestEscape {
			return length, false
		}
		switch {
		case rest[0] != '\\':
			_, size := utf8.DecodeRune(rest)
			length += size
		case !bytes.HasPrefix(rest, []byte(`\u`)):
			length += len(`\n`)
		case surrogatePair.Match(rest[:min(len(rest), longestEscape)]):
			length += longestEscape
		default:
			length += len(`\u0041`)
		}
	}
	return min(length, len(piece)), length < len(piece)
}

// expectEnd returns io.EOF if only white space follows the string.
func (s *stringReader) expectEnd() error {
	for {
		next, err := s.quoted.ReadByte()
		if err != nil {
			return err
		}
		if !strings.ContainsRune(jsonSpace, rune(next)) {
			return errBrokenString
		}
	}
}

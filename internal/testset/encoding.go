package testset

import (
	"archive/zip"
	"cmp"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/korean"
)

// Encoding is the encoding of an archive's names, for an archive that does not state it.
// The zero value guesses CP949. A guessed name may be shown, but no file is created under it.
type Encoding struct{ named encoding.Encoding }

// codePages has IANA's names for the Windows code pages that it does not list by number.
var codePages = map[string]string{"cp932": "shift_jis", "cp949": "euc-kr", "cp950": "big5"}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (e *Encoding) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	name = cmp.Or(codePages[name], strings.Replace(name, "cp125", "windows-125", 1))
	e.named, _ = ianaindex.IANA.Encoding(name)
	if e.named == nil { // This also covers a known name that has no decoder.
		return errors.New("expected an encoding such as cp949, gbk, big5, shift_jis, cp437 or cp866")
	}
	return nil
}

// doubt says why a decoded name may not be the one that its author gave. The zero value is no doubt.
type doubt int

const (
	guessed     doubt = iota + 1 // no encoding was named
	undecodable                  // it is not in the encoding that was named
)

// zipName returns a member's name. Many programs write UTF-8 without saying so, so a name that is valid UTF-8
// is taken as such, unless the user has named an encoding.
func (e Encoding) zipName(entry *zip.File) (string, doubt) {
	if name, found := unicodePath(entry); found {
		return name, 0
	}
	if entry.NonUTF8 && e.named != nil {
		return e.decode(entry.Name)
	}
	return e.name(entry.Name)
}

// name returns a stored name as it is if it is UTF-8, and decodes any other.
func (e Encoding) name(stored string) (string, doubt) {
	if utf8.ValidString(stored) {
		return stored, 0
	}
	return e.decode(stored)
}

func (e Encoding) decode(stored string) (string, doubt) {
	name, _ := cmp.Or(e.named, korean.EUCKR).NewDecoder().String(stored) // What it cannot decode becomes U+FFFD.
	isLossy := strings.ContainsRune(name, utf8.RuneError)
	if isLossy {
		// Two members must not end up with one name, so the bytes are shown instead, as in %B2%E2/1.in.
		name = (&url.URL{Path: strings.ReplaceAll(stored, `\`, "/")}).EscapedPath()
	}
	switch {
	case e.named == nil:
		return name, guessed
	case isLossy:
		return name, undecodable
	}
	return name, 0
}

// warning returns the warning for an archive, given its first name that has this doubt.
func (d doubt) warning(name string) string {
	if d == guessed {
		return "names that are not UTF-8 were read as CP949 (Korean), as in " + name +
			"; if that is wrong, name their encoding, as in --zip-encoding gbk"
	}
	return "the name " + name + " is not in the encoding given to --zip-encoding"
}

// refusal says why no file may be named after a name with this doubt.
func (d doubt) refusal() error {
	if d == guessed {
		return errors.New("its answers were not written, since the archive does not say how its name is encoded: " +
			"give --zip-encoding cp949 if the name is right as shown, or another, such as gbk, big5 or shift_jis")
	}
	return errors.New("its answers were not written, since its name is not in the encoding given to --zip-encoding")
}

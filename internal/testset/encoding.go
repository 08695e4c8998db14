package testset

import (
	"archive/zip"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/korean"
)

// Encoding is that of the names in an archive, which the archive does not state. The zero value is CP949.
type Encoding struct{ named encoding.Encoding }

// codePages has IANA's names for the Windows code pages that it does not list by number.
var codePages = map[string]string{"cp932": "shift_jis", "cp949": "euc-kr", "cp950": "big5"}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (e *Encoding) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	name = cmp.Or(codePages[name], strings.Replace(name, "cp125", "windows-125", 1))
	if e.named, _ = ianaindex.IANA.Encoding(name); e.named == nil { // as it is, too, for a known name with no decoder
		return errors.New("expected an encoding such as cp949, gbk, big5, shift_jis, cp437 or cp866")
	}
	return nil
}

// decode returns a member's name. Many programs write UTF-8 without saying so, so only a named encoding overrules it.
func (e Encoding) decode(member *zip.File) string {
	if !member.NonUTF8 || e.named == nil && utf8.ValidString(member.Name) {
		return member.Name
	}
	return e.decodeText(member.Name)
}

func (e Encoding) decodeText(text string) string {
	text, _ = cmp.Or(e.named, korean.EUCKR).NewDecoder().String(text) // what it cannot decode becomes U+FFFD
	return text
}

// doubt returns what the user should know of a name that had to be decoded, if anything.
func (e Encoding) doubt(decoded string) string {
	switch {
	case e.named == nil:
		return "names that are not UTF-8 were read as CP949 (Korean), as in " + decoded + "; if that is wrong, name their encoding, as in --zip-encoding gbk"
	case strings.ContainsRune(decoded, utf8.RuneError):
		return "the name " + decoded + " is not in the encoding given to --zip-encoding"
	}
	return ""
}

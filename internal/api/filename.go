package api

import (
	"mime"
	"strings"
	"unicode"
)

const maxFilename = 100 // characters

// disposition returns the Content-Disposition of an export, under the name that ?filename= asks for if there is one.
// The page needs that parameter, because a browser prefers the name in a reply to the name in a link.
func (p ListParams) disposition(defaultName string) string {
	name := safeFilename(p.Filename)
	if name == "" {
		return `attachment; filename="` + defaultName + "." + p.Format + `"`
	}
	return mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + p.Format})
}

// safeFilename keeps the words of a name and joins them with hyphens, so that it can hold no folder or extension.
func safeFilename(name string) string {
	isSeparator := func(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Mark, unicode.Number) }
	safe := []rune(strings.Join(strings.FieldsFunc(name, isSeparator), "-"))
	return string(safe[:min(len(safe), maxFilename)])
}

package model

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// CleanText makes a user's text storable: valid UTF-8 without NUL.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// FormatBytes writes a size as flags read it: "256 MiB", "1 GiB".
func FormatBytes(n int64) string {
	switch {
	case n > 0 && n%(1<<30) == 0:
		return fmt.Sprintf("%d GiB", n>>30)
	case n > 0 && n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return humanize.IBytes(uint64(n))
}

// Optional returns nil for the empty string, which JSON and SQL show as null.
func Optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Text is the inverse of [Optional].
func Text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}

package cli

import "testing"

func TestTheCommandThatResumesIsQuotedAndHasOneID(t *testing.T) {
	for want, args := range map[string][]string{
		`cairn submit --resume new a --label=x:1`:      {"cairn", "submit", "--resume", "old", "a", "--label=x:1"},
		`cairn submit --resume new -- --resume=a ''`:   {"cairn", "submit", "--resume=old", "--", "--resume=a", ""},
		`cairn submit --resume new 'it'\''s $x' '~/*'`: {"cairn", "submit", "it's $x", "~/*"},
		`cairn submit --resume new $'a\012\033\377'`:   {"cairn", "submit", "a\n\x1b\xff"},
	} {
		if got := resumeCommand(args, "new"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

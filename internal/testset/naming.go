package testset

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// innerIn matches a name whose extension for inputs has another after it, as in g.in.2a.
var innerIn = regexp.MustCompile(`(?i)^(.*)\.inp?(\.[^./]+)$`)

// naming says what the answers of an input are called.
type naming struct {
	extension  string
	numberLast bool // the set has names like g.out.2a, so g.in.1 has g.out.1, and not g.in.1.out
	elsewhere  bool // the answers have a folder of their own
	named      bool // the input was given by name

	answerWord string // what replaces a word such as "in"; if it is empty, the word's opposite does
}

// candidates returns the paths at which an input's answers may be. New answers go to the first.
func (n naming) candidates(input string) []string {
	input = withoutCompression(input)
	folder, name := path.Split(input)
	folders := []string{folder}
	names := n.names(name)
	if !n.elsewhere {
		folders = append(folders, n.oppositeFolder(folder))
	}
	// If the extension cannot tell the answers from the input, a word must: in the folder, the name, or both.
	if strings.EqualFold(names[0], name) {
		slices.Reverse(folders)
		sameFolder := !n.elsewhere && folders[0] == folder
		if sameFolder || startsWith(name, "input") && (!n.elsewhere || !n.named) {
			names = append(names[1:], names[0])
		}
	}
	var paths []string
	for _, folder := range folders {
		for _, name := range names {
			paths = append(paths, folder+name, folder+n.inUpperCase(name))
		}
	}
	return paths
}

// names returns what an input's answers may be called: first with another extension, and then with another word too.
func (n naming) names(input string) []string {
	plain := stem(input) + n.extension
	if letterMark(input) == "in" {
		return []string{strings.NewReplacer("I", "O", "i", "o").Replace(input), plain}
	}
	renamed := stem(opposite(input, n.answerWord)) + n.extension
	parts := innerIn.FindStringSubmatch(input)
	if parts == nil {
		return []string{plain, renamed}
	}
	inner := parts[1] + n.extension + parts[2]
	switch {
	case losesItsNumber(input):
		return []string{inner}
	case isNumbered(input) && n.numberLast:
		return []string{inner, plain}
	default:
		return []string{plain, renamed, inner}
	}
}

// losesItsNumber reports whether a name, such as g.in.2a, has a test's number that would pass for its extension.
func losesItsNumber(name string) bool {
	name = withoutCompression(name)
	return innerIn.MatchString(name) && isNumbered(name) && stem(name) != name
}

func (n naming) inUpperCase(name string) string {
	at := strings.LastIndex(name, n.extension)
	if at < 0 {
		return name
	}
	return name[:at] + strings.ToUpper(n.extension) + name[at+len(n.extension):]
}

// oppositeFolder turns a/in/b/ into a/out/b/.
func (n naming) oppositeFolder(folder string) string {
	parts := strings.Split(folder, "/")
	for i, part := range slices.Backward(parts) {
		parts[i] = opposite(part, n.answerWord)
		if parts[i] != part {
			break
		}
	}
	return strings.Join(parts, "/")
}

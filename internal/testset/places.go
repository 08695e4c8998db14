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
}

// places returns the paths at which an input's answers may be. New answers go to the first.
func (n naming) places(input string) []string {
	input = withoutCompression(input)
	folder, name := path.Split(input)
	plain, renamed := stem(name)+n.extension, stem(opposite(name))+n.extension
	names := []string{plain, renamed}
	if parts := innerIn.FindStringSubmatch(name); parts != nil {
		switch inner := parts[1] + n.extension + parts[2]; {
		case isNumbered(name) && stem(name) != name: // the plain name would lose the number
			names = []string{inner}
		case isNumbered(name) && n.numberLast:
			names = []string{inner, plain}
		default:
			names = append(names, inner)
		}
	}
	folders := []string{folder}
	if !n.elsewhere {
		folders = append(folders, oppositeFolder(folder))
	}
	if strings.EqualFold(plain, name) && !(n.elsewhere && n.named) {
		// The extension cannot tell the answers from the input, so a word must: the folder's, the name's, or both.
		if slices.Reverse(folders); startsWith(name, "input") || folders[0] == folder && !n.elsewhere {
			names[0], names[1] = names[1], names[0]
		}
	}
	var places []string
	for _, folder := range folders {
		for _, name := range names {
			places = append(places, folder+name, folder+n.inUpperCase(name))
		}
	}
	return places
}

func (n naming) inUpperCase(name string) string {
	at := strings.LastIndex(name, n.extension)
	return name[:at] + strings.ToUpper(n.extension) + name[at+len(n.extension):]
}

// oppositeFolder turns a/in/b/ into a/out/b/.
func oppositeFolder(folder string) string {
	parts := strings.Split(folder, "/")
	for i, part := range slices.Backward(parts) {
		if parts[i] = opposite(part); parts[i] != part {
			break
		}
	}
	return strings.Join(parts, "/")
}

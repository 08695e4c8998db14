package testset

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Answers is the answer files of a set.
type Answers struct {
	set    *Set
	pool   []*File // every answer file that has the wanted extension
	pairs  map[*File]*pair
	rivals map[string][]*File // the inputs that want each real path
}

// pair is where one input's answers are.
type pair struct {
	path  string  // on disk, where they are written
	found []*File // the answer files that it has; the first is the one to check
}

// test identifies a test within a set.
type test struct{ origin, name string }

// Answers pairs the set's inputs with their answer files.
func (s *Set) Answers() *Answers {
	a := &Answers{set: s, pool: s.answerPool(), pairs: map[*File]*pair{}, rivals: map[string][]*File{}}
	inputs := slices.DeleteFunc(slices.Concat(s.Files, s.unpicked), func(f *File) bool { return f.route == "" })
	namings := a.namings(inputs)
	namesakes := a.namesakes(inputs)
	conventions := a.conventions(inputs, namings, namesakes)
	taken := map[string]bool{} // each input's preferred path, where no other input may look for its answers
	for _, f := range inputs {
		a.pairs[f] = &pair{path: a.newPath(f, namings[f], conventions[siblingsOf(f)])}
		taken[s.realPath(a.pairs[f].path)] = true
	}
	for _, f := range inputs {
		p := a.pairs[f]
		p.found = slices.DeleteFunc(a.existing(f, namings[f], namesakes[f]), func(answer *File) bool {
			resolved := s.realPath(answer.Name)
			return s.onDisk[resolved] || taken[resolved] && resolved != s.realPath(p.path)
		})
		p.rewriteInPlace(namesakes[f])
		a.rivals[s.realPath(p.path)] = append(a.rivals[s.realPath(p.path)], f)
	}
	return a
}

// rewriteInPlace directs the answers to the file that already holds them. That file must be neither compressed nor
// in an archive, and must either lie in the expected folder or be the test's only answer file.
func (p *pair) rewriteInPlace(namesake *File) {
	for _, f := range p.found {
		isPlain := f.archive == nil && withoutCompression(f.Name) == f.Name
		isInPlace := norm.NFC.String(filepath.Dir(f.Name)) == norm.NFC.String(filepath.Dir(p.path))
		if isPlain && (isInPlace || f == namesake) {
			p.path = f.Name
			return
		}
	}
}

func (s *Set) answerPool() []*File {
	pool := s.answers
	if s.options.AnswerFolder != "" {
		pool = nil
		// If every input was given by name, the folder's other answers are of no concern.
		if slices.ContainsFunc(s.Files, func(f *File) bool { return f.origin != "" }) {
			pool = listFolder(s.options.AnswerFolder)
		}
	}
	return slices.DeleteFunc(slices.Clone(pool), func(f *File) bool {
		isWanted := hasExtension(f.inner, s.options.Extension) || letterMark(f.inner) == "out"
		return !isWanted || kindByName(f) == ignoredFile || s.onDisk[s.realPath(f.Name)]
	})
}

func (a *Answers) namings(inputs []*File) map[*File]naming {
	options := a.set.options
	numberLast := map[string]bool{}
	for _, f := range inputs {
		if losesItsNumber(f.Name) {
			numberLast[f.origin] = true
		}
	}
	for _, f := range a.set.answers {
		if isNumbered(f.inner) && hasExtension(f.inner, options.Extension) {
			numberLast[f.origin] = true
		}
	}
	namings := map[*File]naming{}
	for _, f := range inputs {
		namings[f] = naming{
			extension:  options.Extension,
			numberLast: numberLast[f.origin],
			elsewhere:  options.AnswerFolder != "",
			named:      f.origin == "",
		}
	}
	return namings
}

// namesakes pairs each input with the answer file of the same test, where a test has exactly one of each.
func (a *Answers) namesakes(inputs []*File) map[*File]*File {
	byTest := func(files []*File) map[test][]*File {
		tests := map[test][]*File{}
		for _, f := range files {
			t := test{f.origin, testName(f.inner)}
			if a.set.options.AnswerFolder != "" {
				t = test{name: testName(f.relative)}
			}
			tests[t] = append(tests[t], f)
		}
		return tests
	}
	namesakes := map[*File]*File{}
	answers := byTest(a.pool)
	for t, files := range byTest(inputs) {
		if len(files) == 1 && len(answers[t]) == 1 {
			namesakes[files[0]] = answers[t][0]
		}
	}
	return namesakes
}

func (a *Answers) candidatesOnDisk(f *File, n naming) []string {
	base := f.base
	route := f.route
	if n.elsewhere {
		base = a.set.options.AnswerFolder
		route = f.relative
	}
	paths := n.candidates(route)
	for i, candidate := range paths {
		paths[i] = filepath.Join(base, candidate)
	}
	return paths
}

// existing returns the files that may hold an input's answers, the likeliest first.
func (a *Answers) existing(f *File, n naming, namesake *File) (found []*File) {
	if f.archive != nil && !n.elsewhere {
		for _, candidate := range n.candidates(f.inner) {
			if member := f.memberAt(path.Clean(candidate)); member != nil && member != f && member.kind != inputFile {
				found = append(found, member)
			}
		}
	}
	for _, candidate := range slices.Compact(a.candidatesOnDisk(f, n)) {
		for _, spelling := range spellings(candidate) {
			if namesake != nil && spelling == namesake.Name {
				return append(found, namesake) // It is the only answer file of its test.
			}
			if _, err := os.Stat(spelling); err == nil {
				found = append(found, fileAt(spelling))
			}
		}
	}
	if namesake != nil {
		found = append(found, namesake)
	}
	return found
}

// Orphans returns the names of the answer files that belong to no input.
func (a *Answers) Orphans() (names []string) {
	paired := map[string]bool{}
	for _, p := range a.pairs {
		for _, f := range p.found {
			paired[a.set.realPath(f.Name)] = true
		}
	}
	for _, f := range a.pool {
		if !paired[a.set.realPath(f.Name)] {
			names = append(names, f.Name)
		}
	}
	return names
}

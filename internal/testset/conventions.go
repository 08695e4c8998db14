package testset

import (
	"path"
	"slices"
)

// This file names a new answer file like those beside it: ans2.txt for in2.txt, where in1.txt has ans1.txt.

// siblings are the inputs of one folder that are marked by the same word, or by none.
type siblings struct{ origin, folder, mark string }

func siblingsOf(f *File) siblings { return siblings{f.origin, path.Dir(f.inner), mark(f.inner)} }

// convention is the way in which some siblings' answers are named. The zero value is Cairn's default.
type convention struct {
	answerWord string
	index      int // which of the candidate paths for this word is in use
	count      int // how many candidates there are; an input with another number of them has another form of name
}

// conventions learns the convention of each group of siblings from its first input that has an answer file.
func (a *Answers) conventions(
	inputs []*File, namings map[*File]naming, namesakes map[*File]*File,
) map[siblings]convention {
	conventions := map[siblings]convention{}
	for _, f := range inputs {
		if namesakes[f] == nil {
			continue
		}
		group := siblingsOf(f)
		if _, known := conventions[group]; !known {
			conventions[group] = a.conventionOf(f, namings[f], namesakes[f])
		}
	}
	return conventions
}

// conventionOf returns the convention that leads from an input to its answer file, or the default if none does.
func (a *Answers) conventionOf(f *File, n naming, answer *File) convention {
	for _, answerWord := range slices.Concat([]string{""}, answerWords) {
		n.answerWord = answerWord
		paths := a.candidatesOnDisk(f, n)
		wanted := answer.Name
		if answer.archive != nil {
			paths = n.candidates(f.inner)
			wanted = answer.inner
		}
		if index := slices.Index(paths, wanted); index >= 0 {
			return convention{answerWord: answerWord, index: index, count: len(paths)}
		}
	}
	return convention{}
}

// newPath returns where an input's answers go if it has no answer file yet.
func (a *Answers) newPath(f *File, n naming, c convention) string {
	n.answerWord = c.answerWord
	paths := a.candidatesOnDisk(f, n)
	if len(paths) != c.count || a.set.onDisk[a.set.realPath(paths[c.index])] {
		return paths[0]
	}
	return paths[c.index]
}

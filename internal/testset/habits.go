package testset

import (
	"path"
	"slices"
)

// This file names a new answer file like those beside it: ans2.txt for in2.txt, where in1.txt has ans1.txt.

// siblings are the inputs of one folder that are marked by the same word, or by none.
type siblings struct{ origin, folder, mark string }

func siblingsOf(f *File) siblings { return siblings{f.origin, path.Dir(f.inner), mark(f.inner)} }

// habit is the way in which some siblings' answers are named. The zero value is Cairn's own.
type habit struct {
	answerWord string
	place      int // which of the places that this word gives
	places     int // how many it gives; a name that has another number of them is of another form
}

// habits learns the habit of each group of siblings from its first input that has an answer file.
func (a *Answers) habits(inputs []*File, namings map[*File]naming, namesakes map[*File]*File) map[siblings]habit {
	habits := map[siblings]habit{}
	for _, f := range inputs {
		if namesakes[f] == nil {
			continue
		}
		group := siblingsOf(f)
		if _, known := habits[group]; !known {
			habits[group] = a.habitOf(f, namings[f], namesakes[f])
		}
	}
	return habits
}

func (a *Answers) habitOf(f *File, n naming, answer *File) habit {
	for _, n.answerWord = range slices.Concat([]string{""}, answerWords) {
		places := a.placesOnDisk(f, n)
		wanted := answer.Name
		if answer.archive != nil {
			places = n.places(f.inner)
			wanted = answer.inner
		}
		if place := slices.Index(places, wanted); place >= 0 {
			return habit{answerWord: n.answerWord, place: place, places: len(places)}
		}
	}
	return habit{}
}

// newPlace returns the path of an input's answers, unless it has an answer file elsewhere.
func (a *Answers) newPlace(f *File, n naming, h habit) string {
	n.answerWord = h.answerWord
	places := a.placesOnDisk(f, n)
	if len(places) != h.places || a.set.onDisk[a.set.realPath(places[h.place])] {
		return places[0]
	}
	return places[h.place]
}

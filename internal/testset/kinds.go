package testset

import (
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cairn/internal/input"
)

// kind is what a file in a folder or archive is.
type kind int

const (
	inputFile kind = iota
	answerFile
	sideFile    // a generator, a description, settings
	ignoredFile // hidden, or a document
	archiveFile // in a folder
)

// classify sets the kind of each file of one folder or archive.
func (s *Set) classify(files []*File) {
	if s.options.Raw {
		s.classifyRaw(files)
		return
	}
	for _, f := range files {
		f.kind = kindByName(f)
	}
	markPackageFiles(files)
	answered := markAnswers(files)
	// A file with the answers' extension may yet be an input: AtCoder and CMS use one extension for both.
	var doubtful []*File
	for _, f := range ofKind(files, inputFile) {
		if hasExtension(f.inner, s.options.Extension) {
			f.kind = answerFile
			doubtful = append(doubtful, f)
		}
	}
	markSideFiles(ofKind(files, inputFile), answered)
	markSideFiles(s.inputsAmong(doubtful, files, answered), answered)
}

// classifyRaw is classify for files whose content Cairn knows nothing of.
func (s *Set) classifyRaw(files []*File) {
	for _, f := range files {
		switch {
		case isHidden(f.inner):
			f.kind = ignoredFile
		case hasExtension(f.inner, s.options.Extension):
			f.kind = answerFile
		case s.sent != nil && f.archive == nil && path.Dir(f.route) == "." && archiveStem(f.inner) != "":
			f.kind = archiveFile // It was sent outside any folder, which is like giving it by name.
		default:
			f.kind = inputFile
		}
	}
}

func ofKind(files []*File, k kind) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.kind != k })
}

// kindByName returns what a file is by its name, without regard to the files beside it.
func kindByName(f *File) kind {
	name := f.inner
	switch {
	case isHidden(name), isDocument(name):
		return ignoredFile
	case hasAnswerName(name):
		return answerFile
	case f.archive == nil && archiveStem(name) != "" && f.Size > 0: // a pipe has no size, and must not be opened
		return archiveFile
	}
	return inputFile
}

// markAnswers finds the files that a word such as "out" marks as answers, and returns the names of the tests
// that have an answer. A word counts only once it pairs some file with an input. So out/2.txt is an answer if
// out/1.txt pairs with in/1.txt, but a lone knock-out.txt is not.
func markAnswers(files []*File) (answered map[string]bool) {
	tests := map[string]string{}
	marked := map[string][]*File{}
	for _, f := range ofKind(files, inputFile) {
		if w := mark(f.inner); slices.Contains(answerWords, w) {
			marked[w] = append(marked[w], f)
		} else {
			tests[testName(f.inner)] = strings.ToLower(f.inner)
		}
	}
	for w, group := range marked {
		pairs := func(f *File) bool {
			input, found := tests[testName(f.inner)]
			// If the input's path has the word too, as out/1.in does, the word does not tell the two apart.
			return found && !slices.Contains(word.FindAllString(input, -1), w)
		}
		if slices.ContainsFunc(group, pairs) {
			for _, f := range group {
				f.kind = answerFile
			}
		}
	}
	answered = map[string]bool{}
	for _, f := range ofKind(files, answerFile) {
		if name := testName(f.inner); tests[name] != "" {
			answered[name] = true
		}
	}
	return answered
}

// inputsAmong decides which of the files with the answers' extension are inputs after all, and returns them.
// Such a file is an input if it has an answer of its own. In a set with no other tests, it is also an input if a
// word such as "in" marks it, or if the answers have a folder of their own.
func (s *Set) inputsAmong(doubtful, files []*File, answered map[string]bool) (inputs []*File) {
	hasInput := map[string]bool{}
	hasTests := false
	for _, f := range ofKind(files, inputFile) {
		hasInput[path.Dir(f.inner)] = true
		hasTests = hasTests || isData(f.inner)
	}
	archives := ofKind(files, archiveFile)
	for _, f := range doubtful {
		setApart := isInputWord(mark(f.route)) || s.options.AnswerFolder != "" && len(hasInput) == 0
		if (answered[testName(f.inner)] || setApart && !hasTests) && !hasInput[path.Dir(f.inner)] &&
			!s.inAnswerFolder(f, archives) {
			f.kind = inputFile
			inputs = append(inputs, f)
		}
	}
	return inputs
}

// inAnswerFolder reports whether a file lies in the folder that was given for answers, or in that of an archive.
func (s *Set) inAnswerFolder(f *File, archives []*File) bool {
	if folder := s.options.AnswerFolder; folder != "" && s.isUnder(folder, f.Name) && !s.isUnder(folder, f.origin) {
		return true
	}
	return slices.ContainsFunc(archives, func(archive *File) bool {
		return strings.HasPrefix(f.inner, archiveStem(archive.inner)+"/")
	})
}

// markSideFiles finds the files that are neither named like a test nor start like a game, and those that
// accompany a test, as 1.desc and 1.in.orig do 1.in.
// A test stays an input however broken it is, so that it is reported.
func markSideFiles(files []*File, answered map[string]bool) {
	stems := map[string]bool{}
	var unsure []*File
	for _, f := range files {
		if isNamedLikeATest(f.inner, answered) {
			name := norm.NFC.String(f.inner)
			stems[stem(name)] = true
			stems[withoutCompression(name)] = true
		} else {
			unsure = append(unsure, f)
		}
	}
	for _, f := range unsure {
		accompanies := !isData(f.inner) && extension(f.inner) != "" && stems[stem(norm.NFC.String(f.inner))]
		if archiveStem(f.inner) == "" && (accompanies || !mayHoldGames(f)) {
			f.kind = sideFile
		}
	}
}

// isNamedLikeATest reports whether a name alone makes a file an input. In a set whose tests have answers,
// a name such as notes.txt is not enough.
func isNamedLikeATest(name string, answered map[string]bool) bool {
	return isData(name) && (len(answered) == 0 || hasDigit(name) || isInputWord(mark(name)) || answered[testName(name)])
}

// mayHoldGames reports whether a file starts like a game, or cannot be read.
func mayHoldGames(f *File) bool {
	var starts bool
	err := f.Read(func(content io.Reader, _ bool) (err error) {
		starts, err = input.StartsLikeAGame(content)
		return err
	})
	return starts || err != nil
}

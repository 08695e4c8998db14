package testset

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Answer is the line that a judge expects for one game.
type Answer struct {
	Line      string // empty if the game has no answer, unless IsBlank
	IsBlank   bool   // the answer is the empty text, as that of a custom game may be
	PerPlayer bool   // it has a number for each player
}

// target returns the path of a file's answers, if it is safe to use.
func (a *Answers) target(f *File) (string, error) {
	path := a.pairs[f].path
	resolved := a.set.realPath(path)
	switch {
	case f.archive != nil && !filepath.IsLocal(f.inner):
		return "", errors.New("its name leads out of the archive's folder")
	case a.set.onDisk[resolved]:
		return "", fmt.Errorf("its answers would be in %s, which is an input", path)
	}
	for _, other := range a.rivals[resolved] {
		// The same input may have been given twice, which is no conflict.
		if other != f && (f.archive != nil || a.set.realPath(other.Name) != a.set.realPath(f.Name)) {
			return "", fmt.Errorf("it and %s would both have their answers in %s", other.Name, path)
		}
	}
	return path, nil
}

// Write writes a file's answers, unless they are there already, and reports whether it did.
func (a *Answers) Write(f *File, answers []Answer, force bool) (bool, error) {
	if f.doubt != 0 {
		return false, f.doubt.refusal()
	}
	path, err := a.target(f)
	if err != nil {
		return false, err
	}
	if slices.Contains(answers, Answer{}) {
		return false, fmt.Errorf("a game has no answer, so %s was not written", path)
	}
	differences, err := compareFile(fileAt(path), answers)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, err
	case len(differences) == 0:
		return false, nil
	case !force:
		return false, fmt.Errorf("%s holds a different answer; give --force to replace it", path)
	}
	var content bytes.Buffer
	for _, answer := range answers {
		content.WriteString(answer.Line + "\n")
	}
	return true, WriteAtomically(path, content.Bytes())
}

// ErrMissing is in the error of a check that finds no answer file.
var ErrMissing = errors.New("missing")

// Check compares a file's existing answers with the right ones, and names each difference.
func (a *Answers) Check(f *File, answers []Answer) (differences []string, err error) {
	file, err := a.toCheck(f)
	if err != nil {
		return nil, err
	}
	found, err := compareFile(file, answers)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its answer file %s is %w", file.Name, ErrMissing)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read its answer file %s: %w", file.Name, err)
	}
	for _, difference := range found {
		differences = append(differences, file.Name+":"+difference)
	}
	return differences, nil
}

// toCheck returns the file that holds an input's answers. If there is none, it returns the one that should.
func (a *Answers) toCheck(f *File) (*File, error) {
	found := a.pairs[f].found
	if len(found) > 0 && found[0].archive != nil {
		return found[0], nil
	}
	path, err := a.target(f)
	if len(found) > 0 {
		return found[0], err
	}
	return fileAt(path), err
}

// compareFile reads an answer file, in UTF-8 or with any byte-order mark, and returns its differences.
// It reads no more than the answers could fill, since a small archive may hold a huge file.
func compareFile(f *File, answers []Answer) (differences []string, err error) {
	const spareBytes, bytesPerGame = 1 << 20, 256
	most := spareBytes
	for _, answer := range answers {
		most += len(answer.Line) + bytesPerGame
	}
	var text []byte
	err = f.Read(func(content io.Reader, _ bool) (err error) {
		decoded := transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		text, err = io.ReadAll(io.LimitReader(decoded, int64(most)+1))
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(text) > most {
		difference := "1: file has over " + humanize.Comma(int64(most)) + " bytes, far more than its answers fill"
		return []string{difference}, nil
	}
	return compare(strings.TrimRight(string(text), "\x1a \r\n"), answers), nil
}

// WriteAtomically replaces a file in one step, making its folder if need be.
func WriteAtomically(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".cairn-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Answer is the line that a judge expects for one game.
type Answer struct {
	Line      string // empty if the game has no answer
	PerPlayer bool   // it has a number for each player
}

// Answers is the answer files of a set.
type Answers struct {
	set    *Set
	folder string
	rivals map[string][]*File // the inputs that want each real path
}

// Answers returns the set's answer files: in a folder, or beside the inputs if that is empty.
func (s *Set) Answers(folder string) *Answers {
	a := &Answers{set: s, folder: folder, rivals: map[string][]*File{}}
	for _, f := range s.Files {
		if f.beside != "" {
			target := realPath(a.path(f))
			a.rivals[target] = append(a.rivals[target], f)
		}
	}
	return a
}

// withExtension turns 1.in, 1.in.gz and 1 into 1.out. A number, as in case.7, is no extension.
func (a *Answers) withExtension(path string) string {
	path = withoutCompression(path)
	if extension := filepath.Ext(path); extension != "" && digits(extension[1:]) < len(extension)-1 {
		path = strings.TrimSuffix(path, extension)
	}
	return path + a.set.answerExtension
}

func (a *Answers) path(f *File) string {
	if a.folder != "" {
		return a.withExtension(filepath.Join(a.folder, f.relative))
	}
	return a.withExtension(f.beside)
}

// target returns the path of a file's answers, if it is safe to use.
func (a *Answers) target(f *File) (string, error) {
	path := a.path(f)
	resolved := realPath(path)
	switch {
	case f.archive != nil && !filepath.IsLocal(f.member):
		return "", errors.New("its name leads out of the archive's folder")
	case a.set.onDisk[resolved]:
		return "", fmt.Errorf("its answers would be in %s, which is an input", path)
	}
	for _, other := range a.rivals[resolved] {
		if other != f && (f.archive != nil || realPath(other.Name) != realPath(f.Name)) { // a path may be given twice
			return "", fmt.Errorf("it and %s would both have their answers in %s", other.Name, path)
		}
	}
	return path, nil
}

// Write writes a file's answers, unless they are there already, and reports whether it did.
func (a *Answers) Write(f *File, answers []Answer, force bool) (bool, error) {
	path, err := a.target(f)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(answers, func(a Answer) bool { return a.Line == "" }) {
		return false, fmt.Errorf("a game has no answer, so %s was not written", path)
	}
	switch existing, err := readText(os.Open(path)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, err
	case len(compare(existing, answers)) == 0:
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

// Check compares a file's existing answers with the right ones, and names each difference.
func (a *Answers) Check(f *File, answers []Answer) (differences []string, err error) {
	path, err := a.target(f)
	if err != nil {
		return nil, err
	}
	var existing string
	if member := f.archive[a.withExtension(f.member)]; member != nil && a.folder == "" {
		path = a.withExtension(f.Name)
		existing, err = readText(member.Open())
	} else {
		existing, err = readText(os.Open(path))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its answer file %s is missing", path)
	} else if err != nil {
		return nil, err
	}
	for _, difference := range compare(existing, answers) {
		differences = append(differences, path+":"+difference)
	}
	return differences, nil
}

// readText reads an answer file, in UTF-8 or with any byte-order mark.
func readText(file io.ReadCloser, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer file.Close()
	const most = 1 << 30 // far beyond the answers of the largest batch
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, most), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return strings.TrimRight(string(text), "\x1a \r\n"), err
}

// WriteAtomically replaces a file in one step, making its folder if need be.
func WriteAtomically(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".cairn-"+rand.Text()), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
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

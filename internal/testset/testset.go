// Package testset finds the inputs in a problem setter's files, folders and
// archives, and writes or checks the answer files that belong with them.
package testset

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/internal/input"
)

// Stdin is the path that means standard input.
const Stdin = "-"

// File is one input.
type File struct {
	Name string // as the user would write it; empty for standard input
	Size int64  // of what Open returns; zero if unknown
	// Open returns the bytes as they are stored, which may be compressed.
	Open func() (io.ReadCloser, error)

	pipe     bool   // it can be read only once
	beside   string // the path next to which its answers go
	relative string // that path from the argument on, for a folder of answers
	// archive and member are set if it is in a zip.
	archive map[string]*zip.File
	member  string
}

// Label returns the file's name for a message.
func (f *File) Label() string {
	if f.Name == "" {
		return "<stdin>"
	}
	return f.Name
}

// Read gives the file's content, decompressed, to read.
func (f *File) Read(read func(content io.Reader, wasPacked bool) error) error {
	stored, err := f.Open()
	if err != nil {
		return err
	}
	defer stored.Close()
	content, wasPacked, err := input.Decompress(stored)
	if err != nil {
		return err
	}
	defer content.Close()
	return read(content, wasPacked || f.archive != nil)
}

// Set is the inputs under some paths, in natural order.
type Set struct {
	Files      []*File
	PassedOver int // answer files, hidden files and documents

	answerExtension string
	onDisk          map[string]bool // the real path of every input and archive
	folders         []fs.FileInfo   // those being walked, to stop at a link that leads back
	closers         []io.Closer
}

// Find collects inputs. A path that cannot be read becomes a file whose Open
// says why, so that it is reported along with every other bad file.
func Find(paths []string, answerExtension string) *Set {
	s := &Set{answerExtension: answerExtension, onDisk: map[string]bool{}}
	for _, path := range paths {
		if path == Stdin {
			s.Files = append(s.Files, &File{pipe: true, Open: func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil }})
		} else {
			s.add(path, "", false)
		}
	}
	return s
}

// Close releases the archives and temporary files.
func (s *Set) Close() {
	for _, c := range s.closers {
		_ = c.Close() // they were only read
	}
}

// add takes an argument, whose relative path is empty, or something found under one.
func (s *Set) add(path, relative string, hidden bool) {
	info, err := os.Stat(path)
	switch found := relative != ""; {
	case err == nil && info.IsDir():
		s.addFolder(path, relative, info, hidden)
	case hidden || found && s.passesOver(filepath.Base(path)):
		s.PassedOver++
	case err != nil:
		s.addBroken(path, err)
	case found && !info.Mode().IsRegular():
		s.addBroken(path, errors.New("not a regular file"))
	case strings.EqualFold(filepath.Ext(path), ".zip"):
		s.onDisk[realPath(path)] = true
		s.addArchive(path, strings.TrimSuffix(relative, filepath.Ext(relative)))
	default:
		if !found {
			relative = filepath.Base(path)
		}
		s.onDisk[realPath(path)] = true
		s.Files = append(s.Files, &File{
			Name: path, Size: info.Size(), Open: func() (io.ReadCloser, error) { return os.Open(path) }, pipe: !info.Mode().IsRegular(), beside: path, relative: relative,
		})
	}
}

func (s *Set) addBroken(name string, err error) {
	s.Files = append(s.Files, &File{Name: name, Open: func() (io.ReadCloser, error) { return nil, err }})
}

func (s *Set) addFolder(path, relative string, info fs.FileInfo, hidden bool) {
	if slices.ContainsFunc(s.folders, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil && !hidden {
		s.addBroken(path, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	s.folders = append(s.folders, info)
	for _, entry := range entries {
		s.add(filepath.Join(path, entry.Name()), filepath.Join(relative, entry.Name()), hidden || isHidden(entry.Name()))
	}
	s.folders = s.folders[:len(s.folders)-1]
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".." || name == "__MACOSX"
}

var passedOverExtensions = []string{".out", ".ans", ".a", ".md", ".pdf", ".html", ".doc", ".docx", ".hwp"}

// passesOver reports whether a file in a folder or archive is, by its name, no input.
func (s *Set) passesOver(name string) bool {
	name = strings.ToLower(withoutCompression(name))
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(passedOverExtensions, filepath.Ext(name)) ||
		s.answerExtension != "" && strings.HasSuffix(name, strings.ToLower(s.answerExtension)) ||
		slices.ContainsFunc([]string{"output", "readme", "license"}, hasPrefix)
}

func withoutCompression(path string) string {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".gz" || extension == ".zst" {
		return path[:len(path)-len(extension)]
	}
	return path
}

// realPath resolves links as far as the path exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // without a working directory, opening it fails too
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

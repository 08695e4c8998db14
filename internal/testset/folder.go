package testset

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// listFolder returns every file under a folder, in natural order. It follows links, which fs.WalkDir does not.
func listFolder(root string) []*File {
	files := walk(root, "", nil)
	for _, f := range files {
		f.origin = root
		f.relative = f.inner
		f.base, f.route = routeTo(root, f.inner)
	}
	return files
}

// walk lists what is at a path. It stops at a link that leads back to one of the outer folders.
func walk(name, inner string, outer []fs.FileInfo) (files []*File) {
	f := fileAt(name)
	f.inner = inner
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return []*File{f.failWith(err)}
	case info.Mode().IsRegular():
		f.Size = info.Size()
		return []*File{f}
	case !info.IsDir():
		return []*File{f.failWith(errors.New("not a regular file"))}
	case slices.ContainsFunc(outer, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		return nil
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		files = append(files, f.failWith(err))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	for _, entry := range entries {
		found := walk(filepath.Join(name, entry.Name()), path.Join(inner, entry.Name()), append(outer, info))
		files = append(files, found...)
	}
	return files
}

func fileAt(name string) *File {
	return &File{Name: name, Open: func() (io.ReadCloser, error) { return os.Open(name) }}
}

// routeTo splits a file's path into a base and a route. The route includes the folder's own name, since the answers
// for a folder called "in" are in the folder "out" beside it.
func routeTo(folder, inner string) (base, route string) {
	folder = filepath.Clean(folder)
	return filepath.Dir(folder), path.Join(filepath.Base(folder), inner)
}

// isUnder reports whether a path lies in a folder.
func (s *Set) isUnder(folder, name string) bool {
	relative, err := filepath.Rel(s.realPath(folder), s.realPath(name))
	return err == nil && filepath.IsLocal(relative)
}

// realPath resolves links as far as the path exists. It caches, since pairing asks about each path several times.
func (s *Set) realPath(name string) string {
	if resolved, known := s.realPaths[name]; known {
		return resolved
	}
	absolute, _ := filepath.Abs(name) // If this fails, opening the file fails too, and that is reported.
	s.realPaths[name] = s.resolve(absolute)
	return s.realPaths[name]
}

// resolve goes down from the root, and stops at the first part that does not exist.
// So the deep path of an archive's member costs no more than a short one.
func (s *Set) resolve(absolute string) string {
	resolved := "/"
	for rest := strings.TrimPrefix(absolute, "/"); rest != ""; {
		part, after, _ := strings.Cut(rest, "/")
		next := filepath.Join(resolved, part)
		if _, known := s.links[next]; !known {
			s.links[next], _ = filepath.EvalSymlinks(next)
		}
		if s.links[next] == "" {
			return filepath.Join(resolved, rest)
		}
		resolved = s.links[next]
		rest = after
	}
	return resolved
}

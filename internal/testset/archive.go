package testset

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var archiveExtension = regexp.MustCompile(`(?i)\.(zip|tgz|tar(\.gz|\.zst)?)$`)

// archiveStem returns an archive's path less its extension, and nothing for any other file.
func archiveStem(name string) string {
	if at := archiveExtension.FindStringIndex(name); at != nil {
		return cmp.Or(name[:at[0]], ".")
	}
	return ""
}

// addArchive takes an archive, whose answers are under relative in a folder of answers.
func (s *Set) addArchive(file, relative string) {
	s.onDisk[s.realPath(file)] = true
	members, err := s.openArchive(file)
	if err != nil {
		s.Files = append(s.Files, fileAt(file).failWith(err))
		return
	}
	var files []*File
	var doubt string
	byName, links := map[string]*File{}, map[*File]string{}
	for _, member := range members {
		name := s.options.NameEncoding.decode(member)
		if name != member.Name && doubt == "" {
			doubt = s.options.NameEncoding.doubt(name)
		}
		if name = strings.ReplaceAll(name, `\`, "/"); strings.HasSuffix(name, "/") {
			continue
		}
		inner := path.Clean(name)
		f := &File{
			Name: file + "/" + name, Size: member.FileInfo().Size(), Open: member.Open,
			origin: file, inner: inner, archive: byName, base: archiveStem(file), route: inner, relative: path.Join(relative, inner),
		}
		if byName[inner], files = f, append(files, f); member.Mode()&fs.ModeSymlink != 0 {
			links[f] = s.linkTarget(f)
		}
	}
	if doubt != "" {
		s.warn(file, doubt)
	}
	for link := range links {
		follow(link, links)
	}
	slices.SortStableFunc(files, func(a, b *File) int {
		return slices.CompareFunc(strings.Split(a.inner, "/"), strings.Split(b.inner, "/"), compareNatural)
	})
	s.addFound(files)
}

func (s *Set) openArchive(file string) ([]*zip.File, error) {
	if !strings.EqualFold(filepath.Ext(file), ".zip") {
		return s.openTar(file)
	}
	reader, err := zip.OpenReader(file)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // such a path is refused if it is ever written to
		return nil, err
	}
	s.closers = append(s.closers, reader)
	return reader.File, nil
}

// linkTarget returns the path that a link holds, or as much of it as can be read.
func (s *Set) linkTarget(link *File) string {
	const longestPath = 4096
	content, err := link.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	target, _ := io.ReadAll(io.LimitReader(content, longestPath))
	if !utf8.Valid(target) {
		return s.options.NameEncoding.decodeText(string(target))
	}
	return string(target)
}

// follow gives a link the content of the member that it leads to. It never looks outside the archive.
func follow(link *File, links map[*File]string) {
	const mostLinks = 40 // as in Linux
	f := link
	for range mostLinks {
		target, isLink := links[f]
		if !isLink {
			link.Open, link.Size = f.Open, f.Size
			return
		}
		if f = f.archive[path.Join(path.Dir(f.inner), target)]; f == nil || path.IsAbs(target) {
			break
		}
	}
	link.failWith(fmt.Errorf("it is a link to %.200s, which leads to no file in the archive", links[link]))
}

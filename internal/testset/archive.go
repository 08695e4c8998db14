package testset

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var archiveExtension = regexp.MustCompile(`(?i)\.(zip|tgz|tar(\.gz|\.zst)?)$`)

// archiveStem returns an archive's path less its extension, and nothing for any other file.
func archiveStem(name string) string {
	if at := archiveExtension.FindStringIndex(name); at != nil {
		return cmp.Or(name[:at[0]], ".")
	}
	return ""
}

// member is an entry of a zip or a tar archive.
type member struct {
	name  string // decoded, but otherwise as it is stored
	doubt doubt
	size  int64
	open  func() (io.ReadCloser, error)

	isLink bool
	link   string // the path that it leads to, from its own folder

	stored *tarContent // nil in a zip, and for a link
}

// addArchive adds an archive's files. If the answers have a folder of their own, the archive's go under relative.
func (s *Set) addArchive(file *File, relative string) {
	s.protect(file)
	files, err := s.openArchive(file, relative)
	if err != nil {
		s.Files = append(s.Files, fileAt(file.Name).failWith(err))
		return
	}
	if i := slices.IndexFunc(files, func(f *File) bool { return f.doubt != 0 }); i >= 0 {
		s.warn(file.Name, files[i].doubt.warning(files[i].inner))
	}
	s.addFound(files)
}

// openArchive returns an archive's files in natural order, ready to be read.
func (s *Set) openArchive(file *File, relative string) ([]*File, error) {
	list := s.listTar
	if strings.EqualFold(filepath.Ext(file.Name), ".zip") {
		list = s.listZip
	}
	members, err := list(file)
	if err != nil {
		return nil, err
	}
	if s.sent != nil {
		for _, m := range members {
			if err := s.sent.count(m.name, m.size); err != nil {
				return nil, err
			}
		}
	}
	files, memberOf := filesOf(file.Name, relative, members)

	var total tally // Each link counts as the file that it leads to, since that is read once more.
	var toCopy []*tarContent
	for _, f := range files {
		content := follow(f, memberOf)
		if content == nil {
			f.failWith(fmt.Errorf("it is a link to %.200s, which leads to no file in the archive", memberOf[f].link))
			continue
		}
		f.Open = content.open
		f.Size = content.size
		if err := total.addBytes(uint64(f.Size)); err != nil {
			return nil, err
		}
		if content.stored != nil && s.mayRead(f) {
			toCopy = append(toCopy, content.stored)
		}
	}
	return files, s.copyFromTar(file, toCopy)
}

// filesOf makes a file of each member but the folders. A later member replaces an earlier one
// of its name, as it does when the archive is unpacked.
func filesOf(archive, relative string, members []*member) ([]*File, map[*File]*member) {
	byName := map[string]*File{}
	memberOf := map[*File]*member{}
	base := archiveStem(archive)
	for _, m := range members {
		name := strings.ReplaceAll(m.name, `\`, "/")
		if strings.HasSuffix(name, "/") {
			continue
		}
		inner := path.Clean(name)
		f := &File{
			Name:     archive + "/" + name,
			doubt:    m.doubt,
			origin:   archive,
			inner:    inner,
			archive:  byName,
			base:     base,
			route:    inner,
			relative: path.Join(relative, inner),
		}
		byName[inner] = f
		memberOf[f] = m
	}
	byPath := func(a, b *File) int { return comparePaths(a.inner, b.inner) }
	return slices.SortedFunc(maps.Values(byName), byPath), memberOf
}

// follow returns the member that has a file's content, or nil if there is none. It never looks outside the archive.
func follow(f *File, memberOf map[*File]*member) *member {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		m := memberOf[f]
		if !m.isLink {
			return m
		}
		f = f.memberAt(path.Join(path.Dir(f.inner), m.link))
		if f == nil || path.IsAbs(m.link) {
			break
		}
	}
	return nil
}

// memberAt returns the file at a path in this file's archive, in any Unicode spelling, or nil.
func (f *File) memberAt(inner string) *File {
	for _, spelling := range spellings(inner) {
		if other := f.archive[spelling]; other != nil {
			return other
		}
	}
	return nil
}

// mayRead reports whether a member's content can be needed.
// That of a hidden file or a document is not, unless an option asks for it.
func (s *Set) mayRead(f *File) bool {
	if kindByName(f) != ignoredFile || s.options.Raw && !isHidden(f.inner) {
		return true
	}
	isAnswer := hasExtension(f.inner, s.options.Extension)
	if !isHidden(f.inner) {
		return isAnswer || slices.ContainsFunc(s.options.Globs, func(g Glob) bool { return g.matches(f) })
	}
	// The answers of a hidden input are hidden too.
	return slices.ContainsFunc(s.options.Globs, func(g Glob) bool {
		return isHidden(string(g)) && (isAnswer || g.matches(f))
	})
}

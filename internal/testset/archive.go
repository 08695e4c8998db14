package testset

import (
	"archive/zip"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
)

func (s *Set) addArchive(file, relative string) {
	reader, err := zip.OpenReader(file)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // such a path is refused if it is ever written to
		s.addBroken(file, err)
		return
	}
	s.closers = append(s.closers, reader)
	members, first := map[string]*zip.File{}, len(s.Files)
	for _, member := range reader.File {
		name := memberName(member)
		if strings.HasSuffix(name, "/") {
			continue
		}
		members[name] = member
		if slices.ContainsFunc(strings.Split(name, "/"), isHidden) || s.passesOver(path.Base(name)) {
			s.PassedOver++
			continue
		}
		s.Files = append(s.Files, &File{
			Name: file + "/" + name, Size: member.FileInfo().Size(), Open: member.Open, archive: members, member: name,
			beside: filepath.Join(strings.TrimSuffix(file, filepath.Ext(file)), name), relative: filepath.Join(relative, name),
		})
	}
	slices.SortStableFunc(s.Files[first:], func(a, b *File) int {
		return slices.CompareFunc(strings.Split(a.member, "/"), strings.Split(b.member, "/"), compareNatural)
	})
}

// memberName undoes what Windows does to names: backslashes, and the legacy Korean encoding.
func memberName(member *zip.File) string {
	name := member.Name
	if !utf8.ValidString(name) {
		name, _ = korean.EUCKR.NewDecoder().String(name) // what it cannot decode becomes U+FFFD
	}
	return strings.ReplaceAll(name, `\`, "/")
}

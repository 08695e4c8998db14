package testset

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"unicode/utf8"
)

// listZip returns the members of a zip archive, which stays open until the set is closed.
func (s *Set) listZip(file *File) ([]*member, error) {
	entries, err := s.readZipDirectory(file)
	if err != nil {
		return nil, err
	}
	if len(entries) > maxMembers {
		return nil, errTooManyMembers
	}
	var members []*member
	var total tally
	for _, entry := range entries {
		m := &member{size: entry.FileInfo().Size(), open: entry.Open}
		m.name, m.doubt = s.options.NameEncoding.zipName(entry)
		m.isLink = entry.Mode()&fs.ModeSymlink != 0
		if m.isLink {
			m.link, _ = s.options.NameEncoding.name(zipLinkTarget(entry))
		}
		if err := total.addMember(m.name, m.link, entry.UncompressedSize64); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

func (s *Set) readZipDirectory(file *File) ([]*zip.File, error) {
	stored, err := file.Open()
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, stored)
	content, ok := stored.(io.ReaderAt)
	if !ok {
		return nil, errors.New("a zip archive must be a regular file")
	}
	// Package zip keeps the whole directory in memory, so it is stopped while it reads one that is too long.
	bounded := &boundedDirectory{ReaderAt: content, left: maxListBytes}
	reader, err := zip.NewReader(bounded, file.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Such a path is refused if it is ever written to.
		return nil, err
	}
	bounded.lifted = true
	return reader.File, nil
}

// boundedDirectory reads a zip, and fails once a number of bytes have been asked for.
type boundedDirectory struct {
	io.ReaderAt
	left   int
	lifted bool // the directory has been read, and the members' contents have a limit of their own
}

func (b *boundedDirectory) ReadAt(p []byte, offset int64) (int, error) {
	if !b.lifted {
		if b.left < 0 {
			return 0, errListTooLong
		}
		b.left -= len(p)
	}
	return b.ReaderAt.ReadAt(p, offset)
}

// zipLinkTarget returns the path that a link holds, or as much of it as can be read.
func zipLinkTarget(link *zip.File) string {
	content, err := link.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	target, _ := io.ReadAll(io.LimitReader(content, maxPathBytes))
	return string(target)
}

// unicodePath returns the name in a member's Unicode Path field (APPNOTE 4.6.9), which package zip ignores.
// The field has a checksum of the plain name, and does not count if a program has since changed only that name.
func unicodePath(entry *zip.File) (name string, found bool) {
	const (
		fieldID     = 0x7075
		fieldHeader = 4 // an id and a length
		nameStart   = 5 // after a version and the checksum
	)
	for extra := entry.Extra; len(extra) >= fieldHeader; {
		id := binary.LittleEndian.Uint16(extra)
		end := fieldHeader + int(binary.LittleEndian.Uint16(extra[2:]))
		if end > len(extra) {
			break
		}
		field := extra[fieldHeader:end]
		extra = extra[end:]
		if id != fieldID || len(field) <= nameStart || field[0] != 1 {
			continue
		}
		isCurrent := binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name))
		if isCurrent && utf8.Valid(field[nameStart:]) {
			return string(field[nameStart:]), true
		}
	}
	return "", false
}

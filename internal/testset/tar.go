package testset

import (
	"archive/tar"
	"errors"
	"io"
	"path"
	"strings"
)

// A tar archive can only be read from its start, so it is read twice. The first pass lists it, and finds any
// damage before a byte is written. The second copies the members that may be needed to a temporary file.

// tarContent is the content of one entry of a tar archive.
type tarContent struct {
	entry  int               // its index among the archive's entries
	copied *io.SectionReader // nil until it has been copied
}

var errChanged = errors.New("the archive changed while it was being read")

func (c *tarContent) open() (io.ReadCloser, error) {
	if c.copied == nil {
		return nil, errors.New("it is hidden or a document, and so was not unpacked")
	}
	return io.NopCloser(io.NewSectionReader(c.copied, 0, c.copied.Size())), nil
}

// listTar returns the members of a tar archive. They cannot be opened until they have been copied.
func (s *Set) listTar(file *File) ([]*member, error) {
	var members []*member
	var total tally
	latest := map[string]*member{}
	err := walkTar(file, func(entry int, header *tar.Header, _ io.Reader) error {
		if err := total.addMember(header.Name, header.Linkname, uint64(header.Size)); err != nil {
			return err
		}
		m := &member{}
		link, _ := s.options.NameEncoding.name(header.Linkname)
		name := path.Clean(header.Name)
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse, tar.TypeCont:
			stored := &tarContent{entry: entry}
			*m = member{size: header.Size, open: stored.open, stored: stored}
		case tar.TypeSymlink:
			*m = member{isLink: true, link: link}
		case tar.TypeLink:
			// A hard link names a path from the archive's root, and keeps what that path holds at this point.
			if earlier := latest[path.Clean(link)]; earlier != nil {
				*m = *earlier
			} else {
				*m = member{isLink: true, link: strings.Repeat("../", strings.Count(name, "/")) + link}
			}
		default:
			return nil // A folder or a device has no content.
		}
		// The name is cloned so that it does not keep its header in memory.
		m.name, m.doubt = s.options.NameEncoding.name(strings.Clone(name))
		latest[m.name] = m
		members = append(members, m)
		return nil
	})
	return members, err
}

// copyFromTar copies some contents to a temporary file, from which they can be opened.
func (s *Set) copyFromTar(file *File, contents []*tarContent) error {
	if len(contents) == 0 {
		return nil
	}
	wanted := map[int]*tarContent{}
	for _, content := range contents {
		wanted[content.entry] = content
	}
	spool, err := s.newSpool()
	if err != nil {
		return err
	}
	var total tally
	err = walkTar(file, func(entry int, header *tar.Header, from io.Reader) error {
		content := wanted[entry]
		if content == nil {
			return nil
		}
		delete(wanted, entry)
		err := total.addBytes(uint64(header.Size))
		if err == nil {
			content.copied, err = spool.add(from)
		}
		return err
	})
	if err == nil && len(wanted) > 0 {
		return errChanged
	}
	return err
}

package testset

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

// openTar returns the members of a tar archive. That can only be read from its start,
// so they are copied to a temporary zip, uncompressed, and from there on are like any zip's.
func (s *Set) openTar(file string) ([]*zip.File, error) {
	spool, err := s.setAside(func(to io.Writer) error {
		return fileAt(file).Read(func(content io.Reader, _ bool) error { return repack(zip.NewWriter(to), content) })
	})
	if err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(spool, spool.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	return reader.File, nil
}

func repack(to *zip.Writer, content io.Reader) error {
	for from := tar.NewReader(content); ; {
		header, err := from.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, content) // up to the checksum of its compression
			return errors.Join(err, to.Close())
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := repackMember(to, header, from); err != nil {
			return err
		}
	}
}

func repackMember(to *zip.Writer, header *tar.Header, content io.Reader) error {
	member := &zip.FileHeader{Name: path.Clean(header.Name)}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse, tar.TypeCont:
	case tar.TypeLink: // its target is a path from the archive's root
		header.Linkname = strings.Repeat("../", strings.Count(member.Name, "/")) + header.Linkname
		fallthrough
	case tar.TypeSymlink:
		member.SetMode(fs.ModeSymlink)
		content = strings.NewReader(header.Linkname)
	default:
		return nil // a folder or a device has no content
	}
	w, err := to.CreateHeader(member)
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}

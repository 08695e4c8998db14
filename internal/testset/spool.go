package testset

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// MakeRepeatable readies a file for an upload that may have to start over, and
// that a failure in mid-file would abort. It copies a pipe to a temporary file.
func (s *Set) MakeRepeatable(f *File) error {
	if f.pipe {
		if err := s.spool(f); err != nil {
			return err
		}
	}
	return f.Verify()
}

// Verify reads a compressed file through once, since damage shows only at its
// end, after it may have changed a game. A pipe cannot be read twice, and passes.
func (f *File) Verify() error {
	if f.pipe {
		return nil
	}
	return f.Read(func(content io.Reader, wasPacked bool) (err error) {
		if wasPacked {
			_, err = io.Copy(io.Discard, content)
		}
		return err
	})
}

func (s *Set) spool(f *File) error {
	pipe, err := f.Open()
	if err != nil {
		return err
	}
	defer pipe.Close()
	spool, err := s.setAside(func(to io.Writer) error {
		_, err := io.Copy(to, pipe)
		return err
	})
	if err == nil {
		f.pipe, f.Size = false, spool.Size()
		f.Open = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(spool, 0, spool.Size())), nil }
	}
	return err
}

// setAside returns what a function writes. It is kept in a file with no name, until the set is closed.
func (s *Set) setAside(write func(io.Writer) error) (*io.SectionReader, error) {
	file, err := os.CreateTemp("", "cairn-")
	if err != nil {
		return nil, noRoom(err)
	}
	s.closers = append(s.closers, file)
	if err := os.Remove(file.Name()); err != nil {
		return nil, noRoom(err)
	}
	out := &tempWriter{file: file}
	err = write(out)
	return io.NewSectionReader(file, 0, out.size), err
}

type tempWriter struct {
	file *os.File
	size int64
}

func (w *tempWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	if w.size += int64(n); err != nil {
		err = noRoom(err)
	}
	return n, err
}

// noRoom words a fault of the temporary file, which must not read as one of the user's own.
func noRoom(pathError error) error {
	return fmt.Errorf("it needs a temporary copy in %s: %w; TMPDIR names another folder", os.TempDir(), errors.Unwrap(pathError))
}

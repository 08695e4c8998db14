package testset

import (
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
	spool, err := s.tempFile()
	if err != nil {
		return err
	}
	size, err := io.Copy(spool, pipe)
	f.pipe, f.Size = false, size
	f.Open = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(spool, 0, size)), nil }
	return err
}

// tempFile returns a file with no name, which lasts until the set is closed.
func (s *Set) tempFile() (*os.File, error) {
	file, err := os.CreateTemp("", "cairn-")
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, file)
	return file, os.Remove(file.Name())
}

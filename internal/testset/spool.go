package testset

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// MakeRepeatable prepares a file for an upload. It copies a pipe to a temporary file, since the upload may have to
// start over. It also verifies the file, since a failure in mid-file would abort the upload.
func (s *Set) MakeRepeatable(f *File) error {
	if f.pipe {
		if err := s.copyPipe(f); err != nil {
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

func (s *Set) copyPipe(f *File) error {
	pipe, err := f.Open()
	if err != nil {
		return err
	}
	defer pipe.Close()
	spool, err := s.newSpool()
	if err != nil {
		return err
	}
	copied, err := spool.add(pipe)
	if err != nil {
		return err
	}
	f.pipe = false
	f.Size = copied.Size()
	f.Open = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(copied, 0, copied.Size())), nil }
	return nil
}

// spool is a temporary file with no name, which lasts until its set is closed.
type spool struct {
	file   *os.File
	size   int64
	buffer []byte
}

func (s *Set) newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "cairn-")
	if err != nil {
		return nil, noRoom(err)
	}
	s.closers = append(s.closers, file)
	if err := os.Remove(file.Name()); err != nil {
		return nil, noRoom(err)
	}
	return &spool{file: file, buffer: make([]byte, 64<<10)}, nil
}

// add copies some content to the end of the spool, and returns the copy.
func (s *spool) add(content io.Reader) (*io.SectionReader, error) {
	start := s.size
	_, err := io.CopyBuffer(s, content, s.buffer)
	return io.NewSectionReader(s.file, start, s.size-start), err
}

func (s *spool) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.size += int64(n)
	if err != nil {
		return n, noRoom(err)
	}
	return n, nil
}

// noRoom describes an error of the temporary file, so that the user does not take it for one in their own file.
func noRoom(pathError error) error {
	cause := errors.Unwrap(pathError)
	return fmt.Errorf("it needs a temporary copy in %s: %w; TMPDIR names another folder", os.TempDir(), cause)
}

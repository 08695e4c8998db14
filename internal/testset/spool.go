package testset

import (
	"errors"
	"fmt"
	"io"
	"os"

	"cairn/model"
)

// spool is a temporary file with no name, which lasts until its set is closed.
type spool struct {
	set    *Set
	file   *os.File
	size   int64
	buffer []byte
}

func (s *Set) newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "cairn-")
	if err != nil {
		return nil, s.noRoom(err)
	}
	s.closers = append(s.closers, file)
	if err := os.Remove(file.Name()); err != nil {
		return nil, s.noRoom(err)
	}
	return &spool{set: s, file: file, buffer: make([]byte, 64<<10)}, nil
}

// add copies some content to the end of the spool, and returns the copy.
func (s *spool) add(content io.Reader) (*io.SectionReader, error) {
	start := s.size
	_, err := io.CopyBuffer(s, content, s.buffer)
	return io.NewSectionReader(s.file, start, s.size-start), err
}

func (s *spool) Write(p []byte) (int, error) {
	if sent := s.set.sent; sent != nil {
		sent.spooled += int64(len(p))
		if sent.spooled > sent.limits.Temporary {
			sent.failure = sent.limits.NoRoom()
			return 0, sent.failure
		}
	}
	n, err := s.file.Write(p)
	s.size += int64(n)
	if err != nil {
		return n, s.set.noRoom(err)
	}
	return n, nil
}

// noRoom describes an error of the temporary file, so that the user does not take it for one in their own file.
func (s *Set) noRoom(pathError error) error {
	cause := errors.Unwrap(pathError)
	if s.sent != nil {
		s.sent.failure = model.Errorf(model.Unavailable, "the API cannot keep the test set in its $TMPDIR: %v", cause)
		return s.sent.failure
	}
	return fmt.Errorf("it needs a temporary copy in %s: %w; TMPDIR names another folder", os.TempDir(), cause)
}

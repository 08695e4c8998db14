package testset

import "io"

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

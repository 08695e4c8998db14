package testset

import (
	"context"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"cairn/internal/input"
	"cairn/model"
)

// This file makes a set of the files that were sent to the API. It never looks a sent name up on the disk.

// Limits bound what one set that is sent may cost.
type Limits struct {
	Temporary int64 // the bytes in temporary files: all that was sent, and what is unpacked from tar archives
	Unpacked  int64 // the bytes of all inputs, once they are decompressed
}

// NoRoom returns the refusal of a set that is over the limit on temporary files.
func (l Limits) NoRoom() error {
	return model.Errorf(model.TooLarge,
		"the test set, with what is unpacked from its tar archives, is over the limit of %s (--max-archive); "+
			"send it with cairn submit, or send only its inputs without tests=true", model.FormatBytes(l.Temporary))
}

// reception is what a set that was sent has used so far.
type reception struct {
	ctx     context.Context
	limits  Limits
	spooled int64
	total   tally // of its files and the members of all its archives
	failure error // refuses the whole set, since no one file is to blame
}

// Receive copies some files to a temporary one, and finds the inputs among them as Find does in a folder.
// Each of the set's Files can be read to its end. Those that cannot are left out, and are among its Remarks.
func Receive(ctx context.Context, sent iter.Seq2[input.File, error], options Options, limits Limits) (*Set, error) {
	s := newSet(options)
	s.sent = &reception{ctx: ctx, limits: limits}
	if err := s.receive(sent); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Set) receive(sent iter.Seq2[input.File, error]) error {
	files, err := s.copyAll(sent)
	if err != nil {
		return err
	}
	placeInFolder(files)
	s.addFound(files)
	s.warnOfUnmatchedGlobs()
	if s.sent.failure != nil {
		return s.sent.failure
	}
	return s.dropUnreadable()
}

func (s *Set) copyAll(sent iter.Seq2[input.File, error]) (files []*File, err error) {
	spool, err := s.newSpool()
	if err != nil {
		return nil, err
	}
	for file, err := range sent {
		if err != nil {
			return nil, err
		}
		if err := s.sent.count(file.Name, 0); err != nil {
			return nil, err
		}
		copied, err := spool.add(file.Content)
		if err != nil {
			return nil, err
		}
		open := func() (io.ReadCloser, error) {
			return sentContent{io.NewSectionReader(copied, 0, copied.Size()), s.sent.ctx}, nil
		}
		files = append(files, &File{Name: file.Name, Size: copied.Size(), Open: open})
	}
	return files, nil
}

// count adds a file or a member to the total. A set that is sent has the limits of one archive.
func (r *reception) count(name string, size int64) error {
	if err := r.total.addMember(name, "", uint64(size)); err != nil {
		cause := strings.TrimSuffix(err.Error(), unpackIt)
		r.failure = model.Errorf(model.TooLarge,
			"a test set counts as one archive, and %s; send it with cairn submit", model.CleanText(cause))
	}
	return r.failure
}

// sentContent is the copy of a file that was sent. It can be read until the request ends.
type sentContent struct {
	*io.SectionReader
	ctx context.Context
}

func (c sentContent) Read(p []byte) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.SectionReader.Read(p)
}

func (sentContent) Close() error { return nil }

// placeInFolder gives files their paths within a folder, and sorts them. If all their names start with the same
// folder, as they do when a browser sends one, then it is that folder.
func placeInFolder(files []*File) {
	for _, f := range files {
		f.route = path.Clean(strings.ReplaceAll(f.Name, `\`, "/"))
	}
	slices.SortStableFunc(files, func(a, b *File) int { return comparePaths(a.route, b.route) })
	var folder string
	if len(files) > 0 {
		top, _, _ := strings.Cut(files[0].route, "/")
		folder = top + "/"
	}
	if slices.ContainsFunc(files, func(f *File) bool { return !strings.HasPrefix(f.route, folder) }) {
		folder = ""
	}
	for _, f := range files {
		f.inner = strings.TrimPrefix(f.route, folder)
		f.relative = f.inner
	}
}

// dropUnreadable reads each input through once, since damage shows only at its end, after it may have changed a game.
func (s *Set) dropUnreadable() error {
	var decompressor input.Decompressor
	var readable []*File
	left := s.sent.limits.Unpacked
	for _, f := range s.Files {
		f.raw = s.options.Raw
		size, err := f.unpackedSize(&decompressor, left+1)
		left -= size
		switch {
		case s.sent.ctx.Err() != nil:
			return context.Cause(s.sent.ctx)
		case left < 0:
			return model.Errorf(model.TooLarge, "unpacked, the test set's inputs are over the limit of %s (--max-body)",
				model.FormatBytes(s.sent.limits.Unpacked))
		case err != nil:
			s.remark("unreadable", f.Name, "it could not be read, and was left out: "+err.Error())
		default:
			readable = append(readable, f)
		}
	}
	s.Files = readable
	return nil
}

// unpackedSize reads a file to its end, or up to a number of bytes.
func (f *File) unpackedSize(decompressor *input.Decompressor, most int64) (int64, error) {
	stored, err := f.Open()
	if err != nil {
		return 0, err
	}
	defer stored.Close()
	var content io.Reader = stored
	if !f.raw {
		if content, _, err = decompressor.Open(stored); err != nil {
			return 0, err
		}
	}
	return io.Copy(io.Discard, io.LimitReader(content, most))
}

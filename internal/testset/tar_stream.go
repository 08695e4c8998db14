package testset

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"cairn/internal/input"
)

// This file reads a tar archive from its start to its end, and tells a whole one from one that is cut short.

var (
	errCutShort = errors.New("the archive is cut short, so members may be missing; copy or download it again")
	errJoined   = errors.New("another archive follows the end of this one; unpack them both with tar -i")
)

// walkTar passes each entry of an archive to visit, with its index and its content.
func walkTar(file *File, visit func(entry int, header *tar.Header, content io.Reader) error) error {
	stored, err := file.Open()
	if err != nil {
		return err
	}
	defer stored.Close()
	content, err := unpackTar(bufio.NewReaderSize(stored, 64<<10))
	if err == nil {
		defer content.Close()
		err = walkEntries(&boundedStream{content: content}, visit)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func walkEntries(content io.Reader, visit func(int, *tar.Header, io.Reader) error) error {
	// Package tar takes the end of its input for the end of the archive. With
	// no io.EOF underneath, only the end marker of two empty blocks can end it.
	archive := tar.NewReader(io.MultiReader(content, unexpectedEnd{}))
	for entry := 0; ; entry++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return readPadding(content)
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) { // Such a path is refused if it is ever written to.
			return err
		}
		if err := visit(entry, header, archive); err != nil {
			return err
		}
	}
}

type unexpectedEnd struct{}

func (unexpectedEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// readPadding reads from the end marker up to the checksum of any compression.
func readPadding(content io.Reader) error {
	const blockBytes, magicAt = 512, 257
	blocks := bufio.NewReader(content)
	for {
		block, err := blocks.Peek(blockBytes)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, zstd.ErrMagicMismatch):
			return nil // Padding follows the last frame.
		case err != nil:
			return err
		case bytes.HasPrefix(block[magicAt:], []byte("ustar")):
			return errJoined
		}
		_, _ = blocks.Discard(blockBytes) // It cannot fail after Peek.
	}
}

// boundedStream limits the unpacked archive as a whole, since headers and padding count toward no member's size.
type boundedStream struct {
	content io.Reader
	read    int64
}

func (b *boundedStream) Read(p []byte) (int, error) {
	const roomForHeaders = maxMembers * 4096
	if b.read > maxUnpackedBytes+roomForHeaders {
		return 0, errTooLarge
	}
	n, err := b.content.Read(p)
	b.read += int64(n)
	return n, err
}

// unpackTar undoes an archive's compression, if it has any.
func unpackTar(stored *bufio.Reader) (io.ReadCloser, error) {
	if magic, _ := stored.Peek(2); string(magic) != "\x1f\x8b" {
		content, _, err := input.Decompress(stored)
		return content, err
	}
	content, err := gzip.NewReader(stored)
	if err != nil {
		return nil, err
	}
	return paddedGzip{content, stored}, nil
}

// paddedGzip reads gzip that zeros may follow, as they do when the tar of macOS writes to a pipe.
// Package gzip would take them for a damaged header.
type paddedGzip struct {
	stream *gzip.Reader
	stored *bufio.Reader
}

func (g paddedGzip) Read(p []byte) (int, error) {
	g.stream.Multistream(false)
	n, err := g.stream.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if next, _ := g.stored.Peek(1); len(next) == 0 || next[0] == 0 {
		return n, io.EOF
	}
	return n, g.stream.Reset(g.stored)
}

func (g paddedGzip) Close() error { return g.stream.Close() }

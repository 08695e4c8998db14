package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow admits every level of the zstd command, short of --ultra and --long.
const maxZstdWindow = 32 << 20

// Decompress returns content unpacked if it starts like gzip or zstd, and
// otherwise as it is. No game starts like either. Close frees the decoder alone.
func Decompress(content io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(content, 16)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	content = buffered
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return gzip.NewReader(content)
	case bytes.Equal(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(head, []byte("\x2a\x4d\x18")): // a frame, or a skippable one
		decoder, err := zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(content), nil
}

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
// otherwise as it is; no game starts like either. Close frees the decoder alone.
func Decompress(content io.Reader) (plain io.ReadCloser, wasPacked bool, err error) {
	buffered := bufio.NewReaderSize(content, 16)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	content = buffered
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(content)
		return plain, true, err
	case bytes.Equal(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(head, []byte("\x2a\x4d\x18")): // a frame, or a skippable one
		decoder, err := zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, true, err
		}
		return decoder.IOReadCloser(), true, nil
	}
	return io.NopCloser(content), false, nil
}

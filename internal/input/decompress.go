package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"cairn/model"
)

// maxZstdWindow admits every level of the zstd command, short of --ultra and --long.
const maxZstdWindow = 32 << 20

// Decompress returns content unpacked if it starts like gzip or zstd, and
// otherwise as it is; no game starts like either. Close leaves the content open.
func Decompress(content io.Reader) (plain io.ReadCloser, wasPacked bool, err error) {
	unpacked, wasPacked, err := new(Decompressor).Open(content)
	if err != nil {
		return nil, wasPacked, err
	}
	return io.NopCloser(unpacked), wasPacked, nil
}

// Decompressor unpacks one file after another with the same decoders. A new zstd decoder takes
// a whole window of memory, however small its file is. The zero value is ready, and needs no closing.
type Decompressor struct {
	gzip gzip.Reader
	zstd *zstd.Decoder
}

// Open is like [Decompress]. The reader that it returns is valid until the next call.
func (d *Decompressor) Open(content io.Reader) (plain io.Reader, wasPacked bool, err error) {
	buffered := bufio.NewReaderSize(content, 16)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return &d.gzip, true, d.gzip.Reset(buffered)
	case startsLikeZstd(head):
		plain, err = d.openZstd(buffered)
		return plain, true, err
	}
	return buffered, false, nil
}

func startsLikeZstd(head []byte) bool {
	const frame, skippableFrame = "\x28\xb5\x2f\xfd", "\x2a\x4d\x18"
	return string(head) == frame || bytes.HasSuffix(head, []byte(skippableFrame))
}

func (d *Decompressor) openZstd(content io.Reader) (io.Reader, error) {
	if d.zstd == nil {
		// With a concurrency of one, a decoder starts no goroutine.
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		d.zstd = decoder
	}
	return zstdReader{d.zstd}, d.zstd.Reset(content)
}

var errZstdWindow = model.Errorf(model.TooLarge,
	"the zstd window is over the limit of %s; compress it again without --long or --ultra",
	model.FormatBytes(maxZstdWindow))

// zstdReader reports a window over the limit as such. The decoder reports it as if the stream were damaged.
type zstdReader struct{ decoder *zstd.Decoder }

func (z zstdReader) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return n, errZstdWindow
	}
	return n, err
}

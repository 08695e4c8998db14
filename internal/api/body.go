package api

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"time"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/model"
)

// bodyLimit applies three times: to a body as it is sent, as it is decoded, and with its files decompressed.
func (a *API) bodyLimit() bound {
	return bound{a.MaxBody, model.Errorf(model.TooLarge,
		"the request body is over the limit of %s (--max-body)", model.FormatBytes(a.MaxBody))}
}

// withFiles calls submit with the files of a request's body, which it streams. They may still be compressed.
// If raw is set, a body that is a JSON string is passed on byte for byte.
func (a *API) withFiles(
	ctx context.Context,
	e exchange,
	raw bool,
	submit func(iter.Seq2[input.File, error]) error,
) error {
	limit := a.bodyLimit()
	if e.request.ContentLength > limit.bytes {
		return limit.tooLarge
	}
	sent, release, err := a.acquireUpload(ctx, e)
	if err != nil {
		return err
	}
	defer release()

	body, err := decode(limit.on(sent), e.request.Header.Get("Content-Encoding"))
	if err != nil {
		return err
	}
	defer body.Close()
	return submit(files(limit.on(body), e.request.Header.Get("Content-Type"), raw))
}

// decode undoes a body's Content-Encoding.
func decode(raw io.Reader, encoding string) (io.ReadCloser, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return io.NopCloser(raw), nil
	case "gzip", "x-gzip", "zstd":
		body, wasPacked, err := input.Decompress(raw)
		if err == nil && !wasPacked {
			err = errors.New("it is not what its Content-Encoding says")
		}
		return body, brokenUpload(err)
	}
	return nil, model.Errorf(model.UnsupportedEncoding, "the Content-Encoding must be gzip or zstd")
}

// formBuffer is how much of a form is read at once. By itself, multipart makes a system call for each 4 KiB.
const formBuffer = 64 << 10

const formType = "multipart/form-data"

// decompressed yields some files with their compression undone. The body's limit applies to all of them together.
func (a *API) decompressed(files iter.Seq2[input.File, error]) iter.Seq2[input.File, error] {
	return func(yield func(input.File, error) bool) {
		var decompressor input.Decompressor
		limit := a.bodyLimit()
		for file, err := range files {
			var plain io.Reader
			if err == nil {
				plain, _, err = decompressor.Open(file.Content)
				err = brokenUpload(err)
			}
			if err != nil {
				yield(file, err)
				return
			}
			counted := &io.LimitedReader{R: plain, N: math.MaxInt64}
			file.Content = limit.on(counted)
			if !yield(file, nil) {
				return
			}
			limit.bytes -= math.MaxInt64 - counted.N
		}
	}
}

// files yields the parts of a form, or else the whole body as one file.
func files(body io.Reader, contentType string, raw bool) iter.Seq2[input.File, error] {
	return func(yield func(input.File, error) bool) {
		kind, parameters, _ := mime.ParseMediaType(contentType) // the content decides, for any type but these
		// The reference at /docs sends the example of JSON lines as one JSON string, as it does for any type of JSON.
		if !raw && (kind == "application/json" || kind == "application/x-ndjson") {
			var err error
			if body, err = unquoted(body); err != nil {
				yield(input.File{}, err)
				return
			}
		}
		if kind != formType {
			file := input.File{Number: game.NoFile, Content: body}
			if kind == "application/x-www-form-urlencoded" {
				file.IfOneLine = "; the body is one line: " +
					"curl -d strips a file's line ends, and --data-binary keeps them"
			}
			yield(file, nil)
			return
		}
		body = bufio.NewReaderSize(body, formBuffer)
		// multipart takes a body that ends within a part's headers for a complete one. So it never gets to see
		// io.EOF here, and only the closing boundary can end the form.
		endless := io.MultiReader(body, strings.NewReader("\r\n"), unexpectedEnd{})
		parts := multipart.NewReader(endless, parameters["boundary"])
		for number := 0; ; number++ {
			part, err := parts.NextPart()
			if errors.Is(err, io.EOF) {
				// Read on to the end, where a Content-Encoding has its checksum.
				if _, err = io.Copy(io.Discard, body); err == nil {
					return
				}
			}
			if err != nil {
				yield(input.File{}, brokenUpload(err))
				return
			}
			file, err := fileOfPart(part, number)
			if err != nil {
				yield(input.File{}, err)
				return
			}
			file.Content = sentReader{Reader: part}
			if !yield(file, nil) {
				return
			}
		}
	}
}

type unexpectedEnd struct{}

func (unexpectedEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// brokenUpload blames the sender for an error in reading what it sent.
func brokenUpload(err error) error {
	if err == nil || model.CodeOf(err) != "" {
		return err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return model.Errorf(model.UploadIdle, "the upload was idle for %.0f s", idleTimeout.Seconds())
	}
	return model.Errorf(model.BrokenUpload, "the request body is broken or cut short: %v", err)
}

// bound is a limit on bytes, with the error for a body that exceeds it.
type bound struct {
	bytes    int64
	tooLarge error
}

func (b bound) on(r io.Reader) io.Reader {
	return sentReader{http.MaxBytesReader(nil, io.NopCloser(r), b.bytes), b.tooLarge}
}

// sentReader turns the errors of reading a body into ones that its sender can be shown.
type sentReader struct {
	io.Reader
	tooLarge error
}

func (s sentReader) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
		return 0, s.tooLarge
	}
	if err == io.EOF {
		return n, err
	}
	return n, brokenUpload(err)
}

// steadyReader lets a body take as long as it likes, so long as it keeps coming.
type steadyReader struct {
	ctx context.Context
	io.Reader
	control *http.ResponseController
}

func (s steadyReader) Read(p []byte) (int, error) {
	_ = s.control.SetReadDeadline(time.Now().Add(idleTimeout)) // if this fails, so does the read
	if errors.Is(context.Cause(s.ctx), errRevoked) {
		return 0, errRevoked // the line above may have undone the deadline that was to stop this read
	}
	n, err := s.Reader.Read(p)
	if err != nil && errors.Is(context.Cause(s.ctx), errRevoked) {
		return n, errRevoked
	}
	if err == io.EOF {
		_ = s.control.SetReadDeadline(time.Time{}) // or the deadline would end the request during ?wait=
	}
	return n, err
}

package client

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"

	"cairn/model"
)

// File is a file to upload. Open is called again for each try.
type File struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// fileError is a failure on this side, which no second try would mend.
type fileError struct{ error }

// Submit uploads files as one batch, under an idempotency key of its own.
// The query takes name, label, priority, moves, misere and counted.
func (c *Client) Submit(ctx context.Context, query url.Values, files []File) (batch model.Batch, err error) {
	boundary := rand.Text()
	err = c.do(ctx, request{
		method: http.MethodPost, path: "/v1/batches", query: query, read: into(&batch),
		header: http.Header{
			"Idempotency-Key": {rand.Text()},
			"Content-Type":    {"multipart/form-data; boundary=" + boundary},
			"Expect":          {"100-continue"}, // hear of a refusal before sending gigabytes
		},
		body: func() io.ReadCloser {
			body, pipe := io.Pipe()
			go func() { pipe.CloseWithError(writeForm(pipe, boundary, files)) }()
			return body
		},
	})
	return batch, err
}

func writeForm(w io.Writer, boundary string, files []File) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	form := multipart.NewWriter(buffered)
	if err := form.SetBoundary(boundary); err != nil {
		return err
	}
	for _, file := range files {
		err := writePart(form, file)
		if errors.Is(err, io.ErrClosedPipe) {
			return err
		}
		if err != nil {
			return &fileError{fmt.Errorf("%s: %w", file.Name, err)}
		}
	}
	return errors.Join(form.Close(), buffered.Flush())
}

func writePart(form *multipart.Writer, file File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	// FormatMediaType encodes any name, line breaks included.
	disposition := mime.FormatMediaType("form-data", map[string]string{"name": "file", "filename": file.Name})
	part, err := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
	if err == nil {
		_, err = io.Copy(part, content)
	}
	return err
}

package client

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// File is a file of games, in text or JSON. It may be compressed with gzip or zstd.
type File struct {
	// Name is what the file's items are named after. It may be empty.
	Name string
	// Open returns the content from its start. It is called again for each try.
	Open func() (io.ReadCloser, error)
	// Game, if set, says that the file holds just that game. If the service has solved it, a batch gets only its hash.
	Game *Game

	path string // set by Path
}

// Path returns the file at a path.
func Path(path string) File {
	return File{Name: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }, path: path}
}

// checkPaths finds a mistyped path before the upload begins, which would otherwise leave an aborted batch.
func checkPaths(files []File) error {
	for _, file := range files {
		if file.path == "" {
			continue
		}
		info, err := os.Stat(file.path)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return fmt.Errorf("%s is a folder; give each of its files", file.path)
		}
	}
	return nil
}

// Text returns a file that holds a text.
func Text(name, text string) File {
	return File{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

// fileError is a failure on this side, which no second try would mend.
type fileError struct{ error }

// formRequest returns a POST whose body is a form of files. The form is written while it is being sent.
func (c *Client) formRequest(path string, query url.Values, files []File) request {
	boundary := rand.Text()
	header := http.Header{
		"Content-Type": {"multipart/form-data; boundary=" + boundary},
		"Expect":       {"100-continue"}, // hear of a refusal before sending gigabytes
	}
	write := writeForm
	if c.Compress {
		header.Set("Content-Encoding", "zstd")
		write = writeCompressedForm
	}
	body := func() io.ReadCloser {
		form, pipe := io.Pipe()
		go func() { pipe.CloseWithError(write(pipe, boundary, files)) }()
		return form
	}
	return request{method: http.MethodPost, path: path, query: query, header: header, body: body}
}

func writeCompressedForm(w io.Writer, boundary string, files []File) error {
	// With a concurrency of one, an encoder starts no goroutine, and so needs no closing after an error.
	packer, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	if err := writeForm(packer, boundary, files); err != nil {
		return err
	}
	return packer.Close()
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

// Package e2e tests the product as its users meet it: separate processes, HTTP and the command line.
package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"mime/multipart"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/gzip"

	"cairn/model"
	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

const (
	board     = "3 3 2\n1 1\n1..\n...\n..2\n" // its answer is "6 3"
	boardJSON = `{"speeds":[1,1],"grid":["1..","...","..2"]}`
	tied      = "1 4 2\n1 1\n1..2\n"
	broken    = "2 3 2\n1 1\n1..\n.x2\n"
)

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	h.Must(w.Write([]byte(text)))(t)
	h.Check(t, w.Close())
	return packed.String()
}

// form returns a multipart body of name and content pairs, and its header.
func form(t testing.TB, files ...string) (body, header string) {
	t.Helper()
	var buffer bytes.Buffer
	w := multipart.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		h.Must(h.Must(w.CreateFormFile("file", files[i]))(t).Write([]byte(files[i+1])))(t)
	}
	h.Check(t, w.Close())
	return buffer.String(), "Content-Type: " + w.FormDataContentType()
}

// folder makes a folder of name and content pairs.
func folder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		h.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		h.Check(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return dir
}

func read(path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		return "missing"
	}
	return string(content)
}

func states(items []model.Item) (list []model.State) {
	for _, item := range items {
		list = append(list, item.State)
	}
	return list
}

func job(api *h.API, text string) model.Job {
	return h.Decode[model.Job](api.Get("/v1/jobs/"+hashOf(text)), 200)
}

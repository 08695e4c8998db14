package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// packed returns a zip and a tar archive of name and content pairs.
func packed(t *testing.T, files ...string) (asZip, asTar string) {
	var zipped, tarred bytes.Buffer
	z, w := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for file := range slices.Chunk(files, 2) {
		h.Must(io.WriteString(h.Must(z.Create(file[0]))(t), file[1]))(t)
		h.Check(t, w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1])), Format: tar.FormatGNU}))
		h.Must(io.WriteString(w, file[1]))(t)
	}
	h.Check(t, z.Close())
	h.Check(t, w.Close())
	return zipped.String(), tarred.String()
}

func namesAndHashes(items []model.Item) (list []string) {
	for _, item := range items {
		list = append(list, model.Text(item.Name)+" "+item.Hash)
	}
	return list
}

func TestATestSetIsReadAsTheCommandLineReadsIt(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	asZip, asTar := packed(t, "in10.txt", "10\n", "in2.txt", "2\n", "out2.txt", "CY\n", "\xc7\xd1/3.in", "3\n")
	files := []string{
		"set/10.in", "10\n", "set/2.in.gz", gzipped(t, "2\n"), "set/2.output", "CY\n", "set/5.txt", board,
		"set/expected/5.txt", "6 3\n", "set/README.md", "7\n", "set/gen.py", "print(5)\n", "set/.DS_Store", "1\n",
		"set/more.zip", asZip, "set/more.tar.gz", gzipped(t, asTar),
		"set/cut.zip", asZip[:40], "set/9.in.gz", gzipped(t, "9\n")[:20],
	}
	dir := folder(t, files...)
	body, header := form(t, files...)
	for query, flags := range map[string][]string{
		"":                                {},
		"&inputs=*.in&inputs=expected/*":  {"--inputs", "*.in", "--inputs", "expected/*"},
		"&inputs=*.in&zip_encoding=cp866": {"--inputs", "*.in", "--zip-encoding", "cp866"},
	} {
		submit := api.Command(append([]string{"submit", "set", "--detach"}, flags...)...)
		submit.Dir = dir
		want := api.Items(strings.TrimSpace(h.Run(t, submit).Stdout))
		batch := api.Submit("?tests=true"+query, body, header)
		h.Equal(t, query, namesAndHashes(api.Items(batch.ID)), namesAndHashes(want))
	}

	batch := api.Submit("?tests=true", body, header)
	h.Equal(t, "items", batch.Counts.Total, 9)
	h.Contains(t, string(h.Must(json.Marshal(batch.Warnings))(t)),
		"set/2.output", "set/expected/5.txt", "set/more.zip/out2.txt", "set/README.md", "set/gen.py",
		"set/cut.zip", "set/9.in.gz", "zip_encoding=gbk")
}

func TestATestSetIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	api := h.New(t).API("--max-archive", "64KiB", "--max-body", "1MiB")
	refusal := func(status int, code model.Code, query string, files ...string) string {
		t.Helper()
		body, header := form(t, files...)
		return api.Post("/v1/batches"+query, body, header).Refused(status, code).Detail
	}
	large := strings.Repeat("5\n", 40<<10)
	_, asTar := packed(t, "1.in", large)
	h.Contains(t, refusal(413, model.TooLarge, "?tests=true", "1.in", large), "64 KiB (--max-archive)")
	h.Contains(t, refusal(413, model.TooLarge, "?tests=true", "a.tgz", gzipped(t, asTar)), "--max-archive")
	h.Contains(t, refusal(413, model.TooLarge, "?tests=true", "1.in.gz", gzipped(t, strings.Repeat(large, 20))),
		"--max-body")
	h.Contains(t, refusal(422, model.InvalidInput, "?tests=true", "1.out", "SK\n"), "no input", "1.out")
	h.Contains(t, refusal(422, model.InvalidParameter, "?inputs=*.in", "1.in", "5\n"), "tests=true")
	h.Contains(t, refusal(422, model.InvalidParameter, "?tests=true&inputs=[", "1.in", "5\n"), "inputs")
	h.Contains(t, refusal(422, model.InvalidParameter, "?tests=true&zip_encoding=x", "1.in", "5\n"), "cp949")
	h.Contains(t, api.Post("/v1/batches?tests=true", "5\n").Refused(422, model.InvalidParameter).Detail, "form")

	body, header := form(t, "1.in", large)
	chunked := h.Must(api.Try("POST", "/v1/batches?tests=true", io.MultiReader(strings.NewReader(body)), header))(t)
	h.Contains(t, chunked.Refused(413, model.TooLarge).Detail, "--max-archive")
}

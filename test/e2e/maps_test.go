package e2e

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestMapsAreTakenAsPeopleKeepThem(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	var picture bytes.Buffer
	pixels := &image.Gray{Pix: []byte{255, 0, 255, 255, 255, 255}, Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	h.Check(t, png.Encode(&picture, pixels))

	first := api.Ask("map?castle=1:0,0", ".#.\n...\n")
	h.Equal(t, "the hash of a PNG", api.Ask("map?castle=1:0,0", picture.String()).Hash, first.Hash)
	h.Equal(t, "the hash under walls", api.Ask("map?castle=1:0,0&walls=%20", "x x\nxxx\n").Hash, first.Hash)
	h.Contains(t, api.Post("/v1/maps?walls=1", "010\n000\n").Expect(200).Body, `"grid":[".#.","..."]`)
	api.Post("/v1/maps", picture.String()[:40]).Refused(422, model.InvalidInput)

	again := api.Cairn("sweep", "show", first.ID, "--map").Expect(t, 0).Stdout
	h.Equal(t, "the hash of the sweep's own map", api.Ask("map", again).Hash, first.Hash)
	api.Get("/v1/sweeps/"+api.Ask("rules?max_move=2", "").ID+"/map").Refused(404, model.NotFound)

	dir := folder(t, "bits.txt", "010\n000\n", "cut.png", picture.String()[:40])
	sent := api.Cairn("sweep", "map", filepath.Join(dir, "bits.txt"), "--walls", "1", "--castle", "1:0,0",
		"--detach", "--format", "ndjson")
	h.Contains(t, sent.Expect(t, 0).Stdout, first.Hash)
	h.Contains(t, api.Cairn("sweep", "map", filepath.Join(dir, "cut.png")).Expect(t, 1).Stderr,
		"cut.png: the PNG is damaged")
}

func TestSweepsAreListedWithTheirOptions(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	api.Ask("map?castle=1:0,0", ".#.\n...\n")
	api.Ask("map?speeds=1,2&apart=2&any_order&tries=5", ".#.\n...\n")
	api.Ask("rules?max_move=4&misere", "")
	h.Contains(t, api.Cairn("sweeps").Expect(t, 0).Stdout,
		"  3x2 speeds=1,1 castle=1:0,0 place=2\n",
		"  3x2 speeds=1,2 place=1,2 apart=2 any_order=true tries=5\n",
		"  max_move=4 misere=true\n")
}

func TestAPartialExportOfASweepSaysSo(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	s := api.Ask("rules?max_move=3", "")
	marks := func() []string {
		header := api.Get("/v1/sweeps/" + s.ID + "/rows?format=csv&filename=small").Expect(200).Header
		return []string{header.Get("Content-Disposition"), header.Get("Cairn-Partial")}
	}
	h.Equal(t, "while it runs", marks(), []string{"attachment; filename=partial-small.csv", "true"})
	h.Contains(t, api.Cairn("sweep", "show", s.ID, "--all").Expect(t, 1).Stderr, "this is a partial answer")
	c.Worker()
	api.FinishSweep(s)
	h.Equal(t, "once it is done", marks(), []string{"attachment; filename=small.csv", ""})
}

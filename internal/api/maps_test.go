package api

import (
	"strings"
	"testing"

	"cairn/internal/sweep"
	h "cairn/test/harness"
)

func TestMapsAndPicturesDoNotWaitForEachOther(t *testing.T) {
	a := newAPI()
	a.MaxRows = 10
	h.Check(t, a.mapChecks.Acquire(t.Context(), maxMapChecks))
	h.Equal(t, "drawing while maps are checked", a.asDrawing(t.Context(), func() error { return nil }), nil)
	a.mapChecks.Release(maxMapChecks)

	h.Check(t, a.drawings.Acquire(t.Context(), maxDrawings))
	terrain := h.Must(sweep.ReadMap(strings.NewReader("1 5 2\n1 1\n1....\n"), ""))(t)
	params := sweep.MapParams{Step: 1, Apart: 1, Tries: 1, Top: 1}
	question := h.Must(a.checkMap(t.Context(), terrain, params))(t)
	h.Equal(t, "rows of a map checked while pictures are drawn", question.Rows, 4)
}

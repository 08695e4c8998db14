package api

import (
	"net/url"
	"strings"
	"testing"

	"cairn/internal/sweep"
	h "cairn/test/harness"
)

func TestMapsAndPicturesDoNotWaitForEachOther(t *testing.T) {
	a := newAPI()
	a.MaxRows = 10
	h.Check(t, a.mapChecks.Acquire(t.Context(), maxMapChecks))
	h.Equal(t, "drawing while maps are checked", a.withRoom(t.Context(), func() error { return nil }), nil)
	a.mapChecks.Release(maxMapChecks)

	h.Check(t, a.drawings.Acquire(t.Context(), maxDrawings))
	draft := h.Must(sweep.ReadMap(strings.NewReader("1 5 2\n1 1\n1....\n"), url.Values{}))(t)
	h.Equal(t, "rows of a map checked while pictures are drawn", h.Must(a.checkMap(t.Context(), draft))(t).Rows, 4)
}

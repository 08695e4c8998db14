//go:build faults

package storm

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"cairn/model"
)

// upload is the blocks of one batch. Its name is also its idempotency key.
type upload struct {
	name     string
	priority string
	options  string // say how to read it
	blocks   []block
}

func (u upload) target() string {
	return "/v1/batches?" + u.options + "name=" + u.name + "&priority=" + u.priority
}

func (u upload) key() string { return "Idempotency-Key: " + u.name }

// from returns the text from the start of the block that has some item, and the index at which that starts.
func (u upload) from(item int64) (text string, index int64) {
	var rest strings.Builder
	for _, b := range u.blocks {
		if rest.Len() == 0 && index+int64(len(b.answers)) <= item {
			index += int64(len(b.answers))
		} else {
			rest.WriteString(b.text)
		}
	}
	return rest.String(), index
}

// send breaks an upload off a few times, and then completes it. It must have made exactly one batch.
func (s *storm) send(random *rand.Rand, u upload, batch *model.Batch) bool {
	for range random.IntN(4) {
		s.sendSome(random, u)
	}
	text, _ := u.from(0)
	if !s.insist(random, batch, "POST", u.target(), text, u.key()) {
		return false
	}
	if batches := s.batchesOf(random, u); len(batches) != 1 {
		s.t.Errorf("one upload made these batches: %+v", batches)
	}
	return !s.t.Failed()
}

func (s *storm) batchesOf(random *rand.Rand, u upload) []model.Batch {
	var page model.Page[model.Batch]
	s.insist(random, &page, "GET", "/v1/batches?name="+u.name, "")
	return page.Data
}

// sendSome begins or resumes an upload, under its key or by its id, and mostly cuts it off.
func (s *storm) sendSome(random *rand.Rand, u upload) {
	path := u.target()
	text, _ := u.from(0)
	if batches := s.batchesOf(random, u); len(batches) > 0 && random.IntN(2) == 0 {
		var index int64
		text, index = u.from(batches[0].Counts.Total)
		path = fmt.Sprintf("/v1/batches/%s/items?%sfrom=%d", batches[0].ID, u.options, index)
	}
	var body io.Reader = strings.NewReader(text)
	if random.IntN(4) > 0 {
		pause := time.Duration(random.Int64N(int64(400 * time.Millisecond)))
		body = io.MultiReader(io.LimitReader(body, random.Int64N(int64(len(text)+1))), cutAfter(pause))
	}
	reply, _ := s.clients[random.IntN(len(s.clients))].Try("POST", path, body, u.key()) // a cut one has no status
	if reply.Status == 500 || strings.Contains(reply.Body, "differs") {
		s.t.Errorf("POST %s: %s", path, reply.Body)
	}
}

// cutAfter is the end of a body that stands still for a while, and then breaks.
type cutAfter time.Duration

func (c cutAfter) Read([]byte) (int, error) {
	time.Sleep(time.Duration(c))
	return 0, errors.New("the storm cut the upload off")
}

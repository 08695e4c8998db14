package e2e

import (
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestACheckRefusesAsASubmissionDoesAndStoresNothing(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api := c.API()
	api.Post("/v1/jobs/check?moves=1,3,4", "5\n").Expect(204)
	api.Post("/v1/jobs/check", h.Boards(1, 1500, 1)).Expect(204)
	for _, text := range []string{"", "5x\n", "5x\n6\n", "5\n6\n"} {
		h.Equal(t, "the refusal of "+text,
			api.Post("/v1/jobs/check", text).Refused(422, model.InvalidInput),
			api.Post("/v1/jobs", text).Refused(422, model.InvalidInput))
	}
	h.Equal(t, "jobs", c.Count(`SELECT count(*) FROM jobs`), 0)
}

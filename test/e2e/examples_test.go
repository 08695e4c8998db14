package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// operation is what the OpenAPI document says of one route, as far as its examples go.
type operation struct {
	Parameters []struct {
		Name, In string
		Required bool
		Schema   struct {
			Default, Minimum json.RawMessage
			Examples         []json.RawMessage
		}
	}
	RequestBody struct {
		Content map[string]struct{ Example any }
	}
}

// query returns the query as the reference fills it in, and whether it holds an example.
// A required number that the reference leaves empty gets its least value.
func (o operation) query() (text string, hasExample bool) {
	query := url.Values{}
	for _, p := range o.Parameters {
		value := string(p.Schema.Default)
		if len(p.Schema.Examples) > 0 {
			value = string(p.Schema.Examples[0])
			hasExample = true
		}
		if p.Required {
			value = cmp.Or(value, string(p.Schema.Minimum))
		}
		if p.In == "query" && value != "" {
			query.Set(p.Name, strings.Trim(value, `"`))
		}
	}
	return "?" + query.Encode(), hasExample
}

// bodiesOf returns an example as the reference sends it, which is as JSON under every type that has "json" in its
// name, even if it is a text. It also returns a text as it is, which is how a reader of the document would send it.
func bodiesOf(t *testing.T, contentType string, example any) (bodies []string) {
	if strings.Contains(contentType, "json") {
		bodies = append(bodies, string(h.Must(json.MarshalIndent(example, "", "  "))(t)))
	}
	if text, ok := example.(string); ok {
		bodies = append(bodies, text)
	}
	return bodies
}

// abortedBatch returns a batch whose upload broke off before its first game.
func abortedBatch(t *testing.T, api *h.API) string {
	_, header := form(t)
	api.Post("/v1/batches?name=broken", "--", header).Refused(422, model.BrokenUpload)
	return h.Decode[model.Page[model.Batch]](api.Get("/v1/batches?name=broken"), 200).Data[0].ID
}

func TestEveryExampleOfTheReferenceWorks(t *testing.T) {
	t.Parallel()
	api := h.Running(t)
	batch := api.Submit("?wait=60s", board)
	sweep := h.Decode[model.Sweep](api.Post("/v1/sweeps/rules?max_move=2", ""), 202)
	ids := strings.NewReplacer("{hash}", hashOf(board), "batches/{id}", "batches/"+batch.ID, "{id}", sweep.ID)
	works := func(what string, reply h.Reply) {
		var outcome struct {
			Counts model.Counts
			Error  *model.Error
		}
		if reply.Status != http.StatusNoContent {
			h.Check(t, json.Unmarshal([]byte(reply.Body), &outcome))
		}
		if reply.Status >= 300 || outcome.Error != nil || outcome.Counts.Invalid+outcome.Counts.Failed > 0 {
			t.Errorf("%s: %d %s", what, reply.Status, reply.Body)
		}
	}

	bodies := 0
	document := h.Decode[struct {
		Paths map[string]map[string]operation
	}](api.Get("/openapi.json"), 200)
	for path, methods := range document.Paths {
		for method, op := range methods {
			method = strings.ToUpper(method)
			query, hasExample := op.query()
			if hasExample && op.RequestBody.Content == nil {
				works(method+" "+path, api.Do(method, ids.Replace(path)+query, ""))
			}
			for contentType, content := range op.RequestBody.Content {
				if content.Example == nil {
					continue
				}
				for _, body := range bodiesOf(t, contentType, content.Example) {
					target := path
					if strings.Contains(path, "{id}") {
						target = strings.Replace(path, "{id}", abortedBatch(t, api), 1)
					}
					reply := api.Do(http.MethodPost, target+query, body, "Content-Type: "+contentType)
					works(fmt.Sprintf("%s as %s, %q", path, contentType, body), reply)
					bodies++
				}
			}
		}
	}
	if bodies < 10 {
		t.Errorf("only %d bodies were found in the document", bodies)
	}
}

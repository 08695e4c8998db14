package api

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/model"
	h "cairn/test/harness"
)

func TestTheDocumentDescribesEachEventAsItIsSent(t *testing.T) {
	document := newAPI().huma.OpenAPI()
	now := time.Now()
	events := []model.Event{
		h.Must(model.Batch{FinishedAt: &now}.Ended())(t),
		h.Must(model.Sweep{FinishedAt: &now, Error: &model.Error{}}.Ended())(t),
		h.Must(model.NewEvent("webhook.test", now, map[string]string{"name": "site"}))(t),
	}
	h.Equal(t, "webhooks", len(document.Webhooks), len(events))
	sameFields := func(sent map[string]any, described *huma.Schema) {
		h.Equal(t, "fields", slices.Sorted(maps.Keys(sent)), slices.Sorted(maps.Keys(described.Properties)))
	}
	for _, event := range events {
		var body map[string]any
		h.Check(t, json.Unmarshal(event.Body, &body))
		schema := document.Webhooks[body["type"].(string)].Post.RequestBody.Content["application/json"].Schema
		sameFields(body, schema)
		sameFields(body["data"].(map[string]any), schema.Properties["data"])
	}
}

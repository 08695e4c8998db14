package api

import (
	"maps"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"cairn/model"
)

// describeWebhooks documents the calls that Cairn makes to a webhook's receiver, by the type of their event.
func describeWebhooks(registry huma.Registry) map[string]*huma.PathItem {
	type tested struct {
		Name string `json:"name" doc:"The webhook's."`
	}
	webhooks := map[string]*huma.PathItem{}
	add := func(event, id, summary string, data *huma.Schema) {
		webhooks[event] = &huma.PathItem{Post: describeCall(event, id, summary, data)}
	}
	add("batch.finished", "batch-finished", "A batch has ended, in any state",
		schemaWithout[model.Batch](registry, "warnings"))
	add("sweep.finished", "sweep-finished", "A sweep has ended, in any state",
		schemaWithout[model.Sweep](registry, "warnings", "best"))
	add("webhook.test", "webhook-test", "The operator has run cairn webhooks test",
		schemaWithout[tested](registry))
	return webhooks
}

// schemaWithout returns the schema of a struct, less some of its fields.
func schemaWithout[T any](registry huma.Registry, fields ...string) *huma.Schema {
	schema := huma.SchemaFromType(registry, reflect.TypeFor[T]())
	isLeftOut := func(name string) bool { return slices.Contains(fields, name) }
	maps.DeleteFunc(schema.Properties, func(name string, _ *huma.Schema) bool { return isLeftOut(name) })
	schema.Required = slices.DeleteFunc(schema.Required, isLeftOut)
	schema.AdditionalProperties = true
	return schema
}

func describeCall(event, id, summary string, data *huma.Schema) *huma.Operation {
	header := func(name, description string) *huma.Param {
		text := &huma.Schema{Type: huma.TypeString}
		return &huma.Param{Name: name, In: "header", Required: true, Description: description, Schema: text}
	}
	body := &huma.Schema{
		Type:     huma.TypeObject,
		Required: []string{"type", "timestamp", "data"},
		Properties: map[string]*huma.Schema{
			"type":      {Type: huma.TypeString, Enum: []any{event}},
			"timestamp": {Type: huma.TypeString, Format: "date-time", Description: "When it happened."},
			"data":      data,
		},
	}
	return &huma.Operation{
		OperationID: id,
		Summary:     summary,
		Description: "The operator adds a receiver with `cairn webhooks add`. Calls follow Standard Webhooks. " +
			"Each event is delivered at least once, and events arrive in no fixed order.",
		Parameters: []*huma.Param{
			header("webhook-id", "The same in every delivery of one event."),
			header("webhook-timestamp", "When this call was made, in seconds since 1970."),
			header("webhook-signature", "One or more signatures, separated by spaces. Each is `v1,` and then, "+
				"in base64, the HMAC-SHA256 of the id, the timestamp and the body, joined by dots."),
		},
		RequestBody: &huma.RequestBody{
			Required: true,
			Content:  map[string]*huma.MediaType{"application/json": {Schema: body}},
		},
		Responses: map[string]*huma.Response{
			"2XX":     {Description: "The event is delivered, if this reply comes within 15 s."},
			"410":     {Description: "Cairn pauses the receiver, until the operator resumes it."},
			"default": {Description: "Cairn calls again later. It follows no redirect."},
		},
	}
}

package api

import (
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/export"
	"cairn/internal/game"
	"cairn/model"
)

func humaConfig() huma.Config {
	huma.DefaultArrayNullable = false
	config := huma.DefaultConfig("Cairn", "1")
	config.Info.Description = "A persistent job queue with a results database, " +
		"for territory-expansion and take-away stone games. Clients must accept new fields and new codes."
	config.Tags = []*huma.Tag{{Name: "Jobs"}, {Name: "Batches"}, {Name: "Sweeps"}, {Name: "History"}, {Name: "Service"}}
	// Cairn serves the document and its reference itself.
	config.OpenAPIPath = ""
	config.DocsPath = ""
	config.SchemasPath = ""
	config.CreateHooks = nil // they add a $schema field to every reply
	safeJSON := huma.Format{
		Marshal:   func(w io.Writer, value any) error { return export.NewJSONEncoder(w).Encode(value) },
		Unmarshal: huma.DefaultJSONFormat.Unmarshal,
	}
	config.Formats = map[string]huma.Format{"application/json": safeJSON, "json": safeJSON}
	config.RejectUnknownQueryParameters = true
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		return strings.ReplaceAll(huma.DefaultSchemaNamer(t, hint), "Model", "")
	})
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[problem](), reflect.TypeFor[model.Problem]())
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[game.Digits](), reflect.TypeFor[digits]())
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[game.MoveList](), reflect.TypeFor[moveList]())
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[model.LongNumbers](), reflect.TypeFor[[]string]())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.Webhooks = describeWebhooks(config.Components.Schemas)
	return config
}

// digits documents a [game.Digits] in a submission.
type digits string

func (digits) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString}}}
}

// moveList documents a [game.MoveList].
type moveList string

func (moveList) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		AnyOf: []*huma.Schema{
			{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeInteger}},
			{Type: huma.TypeString},
		},
	}
}

// describeGames gives a job's input and result the fields of every game. A game has only its own, so none is required.
func describeGames(registry huma.Registry) {
	for _, t := range game.All {
		for name, example := range map[string]any{"Input": t.Input, "Result": t.Result} {
			shared := registry.Map()[name]
			if shared.Properties == nil {
				shared.Properties = map[string]*huma.Schema{}
			}
			maps.Copy(shared.Properties, huma.SchemaFromType(registry, reflect.TypeOf(example)).Properties)
		}
	}
}

// allowNewFields keeps clients from refusing the fields that later releases add to a reply.
// The schemas of submitted games stay closed, because the API refuses a field that it does not know.
func allowNewFields(registry huma.Registry) {
	for name, schema := range registry.Map() {
		if schema.AdditionalProperties == false && !strings.HasSuffix(name, "Game") {
			schema.AdditionalProperties = true
		}
	}
}

// gamesBody describes a body of games.
type gamesBody struct {
	asJSON  *huma.Schema // in which a string is a text of games
	asLines string       // an example in JSON lines
}

// knownGame documents an item by hash.
type knownGame struct {
	Hash string `json:"hash" doc:"The whole hash of a game that has a current result."`
	Name string `json:"name,omitempty"`
}

// bodySchemas describe bodies of one game, and of many.
type bodySchemas struct{ one, many gamesBody }

func (a *API) gameSchemas() bodySchemas {
	registry := a.huma.OpenAPI().Components.Schemas
	text := &huma.Schema{Type: huma.TypeString, Description: "Games as text, up to 32 MiB."}
	var kinds []*huma.Schema
	for _, t := range game.All {
		if t.Submitted != nil {
			kinds = append(kinds, registry.Schema(reflect.TypeOf(t.Submitted), true, ""))
		}
	}
	kinds = append(kinds, registry.Schema(reflect.TypeFor[knownGame](), true, ""))
	list := &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{AnyOf: kinds}}
	const stones, nim = `{"stones":6,"moves":[1,3,4]}` + "\n", `{"heaps":[3,5,7],"moves":"any"}` + "\n"
	return bodySchemas{
		one:  gamesBody{&huma.Schema{AnyOf: slices.Concat(kinds, []*huma.Schema{text})}, stones},
		many: gamesBody{&huma.Schema{AnyOf: slices.Concat(kinds, []*huma.Schema{list, text})}, stones + nim},
	}
}

// takesFiles documents a body that is a form of files.
// Call it after the route is added, because huma reads a body that it knows of into memory.
func takesFiles(op *huma.Operation) {
	op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"multipart/form-data": {
			Schema: &huma.Schema{Type: huma.TypeObject, Required: []string{"file"}, Properties: map[string]*huma.Schema{
				"file": {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
			}},
		},
	}}
}

// takesGames is like takesFiles, and also documents bodies of text, JSON and JSON lines.
func takesGames(op *huma.Operation, body gamesBody) {
	takesFiles(op)
	text := &huma.Schema{Type: huma.TypeString}
	op.RequestBody.Description = "Text, JSON or JSON lines, told apart by content, or multipart files of them. " +
		"With solver, any bytes of any type. Content-Encoding may be gzip or zstd."
	maps.Copy(op.RequestBody.Content, map[string]*huma.MediaType{
		"text/plain": {Schema: text, Example: "3 3 2\n1 1\n1..\n...\n..2\n"},
		"application/json": {
			Schema:  body.asJSON,
			Example: map[string]any{"stones": "6", "moves": []int{1, 3, 4}, "misere": true},
		},
		"application/x-ndjson": {Schema: text, Example: body.asLines},
	})
}

// takesMap is like takesFiles, for a body that is one map.
func takesMap(op *huma.Operation) {
	op.RequestBody = &huma.RequestBody{
		Required: true,
		Description: "A grid of text, a PNG, a Moving AI .map file, or a board on which a player may lack a castle. " +
			"It may also be the one file of a form, or be compressed.",
		Content: map[string]*huma.MediaType{
			"text/plain": {Schema: &huma.Schema{Type: huma.TypeString}, Example: "3 5 2\n1 1\n1....\n..#..\n.....\n"},
			"image/png":  {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		},
	}
}

// streams documents the types of a reply that its handler writes itself.
func streams(op *huma.Operation, types ...string) map[string]*huma.MediaType {
	content := map[string]*huma.MediaType{}
	for _, t := range types {
		content[t] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	}
	op.Responses["200"].Content = content
	return content
}

// lists documents a reply that is a page of T, or an export.
func lists[T any](a *API, op *huma.Operation) {
	page := a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[model.Page[T]](), true, "")
	streams(op, "application/x-ndjson", "text/csv")["application/json"] = &huma.MediaType{Schema: page}
}

package model

import (
	"bytes"
	"encoding/json"
)

// Each game has its own fields in a job's input and result. They pass through
// the store, the API and the client as they are, even those of a later build.

// Input describes a game.
type Input struct {
	Value any `json:"-"` // the game's own struct, or a json.RawMessage
}

// Verdict is what every result has.
type Verdict struct {
	Answer  string `json:"answer" doc:"The line that a judge expects."`
	Winners []int  `json:"winners" doc:"Players count from 1."`
}

// Result is how a game ends.
type Result struct {
	Verdict
	Value any `json:"-"` // all of it: the game's own struct, or a json.RawMessage
}

// MarshalJSON implements [json.Marshaler].
func (in Input) MarshalJSON() ([]byte, error) { return marshal(in.Value) }

// MarshalJSON implements [json.Marshaler].
func (r Result) MarshalJSON() ([]byte, error) { return marshal(r.Value) }

func marshal(value any) ([]byte, error) {
	if raw, ok := value.(json.RawMessage); ok {
		return raw, nil
	}
	return json.Marshal(value)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (in *Input) UnmarshalJSON(text []byte) error {
	in.Value = json.RawMessage(bytes.Clone(text))
	return nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (r *Result) UnmarshalJSON(text []byte) error {
	r.Value = json.RawMessage(bytes.Clone(text))
	return json.Unmarshal(text, &r.Verdict)
}

// InputOf returns a job's input as its game's struct, such as [BoardInput]. That is zero if there is none.
func InputOf[T any](job Job) (in T) {
	if job.Input != nil {
		in = as[T](job.Input.Value)
	}
	return in
}

// ResultOf is [InputOf] for the result.
func ResultOf[T any](job Job) (result T) {
	if job.Result != nil {
		result = as[T](job.Result.Value)
	}
	return result
}

func as[T any](value any) T {
	typed, _ := value.(T)
	if raw, ok := value.(json.RawMessage); ok {
		_ = json.Unmarshal(raw, &typed) // a field of another shape stays zero
	}
	return typed
}

package model

import (
	"errors"
	"fmt"
)

// Code names a kind of error for programs. Codes are stable.
type Code string

// These codes say why an item has no result.
const (
	InvalidInput Code = "invalid_input"
	TimeLimit    Code = "time_limit"
	MemoryLimit  Code = "memory_limit"
	SolverError  Code = "solver_error" // a solver of the operator's own gave no answer
	WorkerLost   Code = "worker_lost"
	Internal     Code = "internal"
)

// These codes say why a request was refused. InvalidInput and Internal may do so too.
const (
	InvalidParameter    Code = "invalid_parameter"
	BrokenUpload        Code = "broken_upload"
	UploadIdle          Code = "upload_idle"
	UnsupportedEncoding Code = "unsupported_encoding"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	Conflict            Code = "conflict"
	UploadInProgress    Code = "upload_in_progress"
	KeyReused           Code = "idempotency_key_reused"
	TooLarge            Code = "too_large"
	RateLimited         Code = "rate_limited"
	Unavailable         Code = "unavailable"
	QueryTimeout        Code = "query_timeout"
)

// Reason tells apart errors that share a code. Reasons are stable.
type Reason string

const (
	// SeveralGames is given where a job's body holds more than one game, and would do as a batch.
	SeveralGames Reason = "several_games"
	// UnknownHash is given for an item by hash that stands for no game with a current result.
	UnknownHash Reason = "unknown_hash"
	// ItemsDiffer is given where the body that resumes an upload does not match the items that its batch has.
	ItemsDiffer Reason = "items_differ"
)

// Error is a fault that may be shown to a user. An error of any other type may not.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Reason  Reason `json:"reason,omitempty" doc:"Narrows the code. unknown_hash: no game with a current result has this hash, so send the game itself."`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// Problem is an Error as an HTTP reply: an RFC 9457 problem document.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Code   Code   `json:"code" doc:"Stable, for programs. New codes may appear."`
	Reason Reason `json:"reason,omitempty" doc:"Narrows the code. several_games: a job's body holds more than one game, so send it as a batch. unknown_hash: no game with a current result has this hash. items_differ: the body does not match the batch that it resumes."`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

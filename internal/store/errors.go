package store

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"cairn/internal/model"
)

// SQLSTATE codes.
const (
	uniqueViolation  = "23505"
	deadlockDetected = "40P01"
	undefinedTable   = "42P01"
)

// passingStates are the codes, or classes of them, of a server that is
// restarting, failing over, or out of connections or disk.
var passingStates = []string{"08", "53", "57P", "25006", "25P03"}

var (
	errUnavailable = model.Errorf(model.Unavailable, "the database is unavailable")
	errBadCursor   = model.Errorf(model.InvalidParameter, "cursor: this is not a cursor of this list")
)

// translate marks an error that will pass as Unavailable, and keeps its cause for the log.
func translate(err error) error {
	if err == nil || model.CodeOf(err) != "" || !passing(err) {
		return err
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // a reader above would take io.EOF for the end of its data
	}
	return fmt.Errorf("%w: %w", errUnavailable, err)
}

func passing(err error) bool {
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		return true
	}
	if state := sqlState(err); state != "" {
		for _, prefix := range passingStates {
			if strings.HasPrefix(state, prefix) {
				return true
			}
		}
		return false
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// Refused reports whether Postgres answered, but would not take the user, password or database.
func Refused(err error) bool {
	state := sqlState(err)
	return strings.HasPrefix(state, "28") || strings.HasPrefix(state, "3D")
}

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// orNotFound turns "no rows" into a NotFound error with the given message.
func orNotFound(err error, format string, args ...any) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return model.Errorf(model.NotFound, format, args...)
	}
	return translate(err)
}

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
	uniqueViolation     = "23505"
	readOnlyTransaction = "25006"
	deadlockDetected    = "40P01"
	diskFull            = "53100"
	tooManyConnections  = "53300"
	lockNotAvailable    = "55P03"
	leaseLost           = "CA001" // raised by hold_slice
)

// The outages. Each passes, and none is the fault of a request or a game.
var (
	errUnavailable = model.Errorf(model.Unavailable, "the database is unavailable")
	errReadOnly    = model.Errorf(model.Unavailable, "the database is read-only: a standby, or under default_transaction_read_only")
	errDiskFull    = model.Errorf(model.Unavailable, "the database's disk is full")
	errHeldUp      = model.Errorf(model.Unavailable, "the database held a query up for too long, or cancelled it")
)

// outages gives the outage of each code, or class of codes. The first match counts.
var outages = []struct {
	state string
	is    *model.Error
}{
	{readOnlyTransaction, errReadOnly}, {diskFull, errDiskFull},
	{lockNotAvailable, errHeldUp}, {"57014", errHeldUp}, {"25P04", errHeldUp}, {"40", errHeldUp},
	{"08", errUnavailable}, {"53", errUnavailable}, {"57P", errUnavailable}, {"58", errUnavailable}, {"25P03", errUnavailable},
}

var errBadCursor = model.Errorf(model.InvalidParameter, "cursor: this is not a cursor of this list")

// translate marks an outage as Unavailable, and keeps its cause for the log.
func translate(err error) error {
	if err == nil || model.CodeOf(err) != "" {
		return err
	}
	if sqlState(err) == leaseLost {
		return ErrLeaseLost
	}
	outage := outageOf(err)
	if outage == nil {
		return err
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // a reader above would take io.EOF for the end of its data
	}
	return fmt.Errorf("%w: %w", outage, err)
}

func outageOf(err error) *model.Error {
	state := sqlState(err)
	for _, o := range outages {
		if strings.HasPrefix(state, o.state) {
			return o.is
		}
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err)
	if connecting || state == "" && (network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)) {
		return errUnavailable
	}
	return nil
}

// Refused reports whether Postgres answered, but would not take the user, password or database.
func Refused(err error) bool {
	state := sqlState(err)
	return strings.HasPrefix(state, "28") || strings.HasPrefix(state, "3D")
}

// DiskFull reports whether Postgres refused for want of space.
func DiskFull(err error) bool { return sqlState(err) == diskFull }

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

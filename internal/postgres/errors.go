package postgres

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"cairn/model"
)

// The outages. Each passes, and none is the fault of a request or a game.
var (
	errUnavailable = model.Errorf(model.Unavailable, "the database is unavailable")
	errReadOnly    = model.Errorf(model.Unavailable,
		"the database is read-only: a standby, or under default_transaction_read_only")
	errNoConnection = model.Errorf(model.Unavailable, "the database has no connection left")
	errDiskFull     = model.Errorf(model.Unavailable, "the database's disk is full")
	errHeldUp       = model.Errorf(model.Unavailable, "the database held a query up for too long, or cancelled it")
)

var errEncoding = model.Errorf(model.InvalidParameter,
	"a name or label has a character that the database's encoding cannot hold; a database in UTF8 takes any")

// translate marks an outage as Unavailable, and keeps its cause for the log.
func translate(err error) error {
	if err == nil || model.CodeOf(err) != "" {
		return err
	}
	if SQLState(err) == pgerrcode.UntranslatableCharacter {
		return errEncoding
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

// outageOf returns the outage that an error stands for, or nil.
func outageOf(err error) *model.Error {
	if OutOfConnections(err) {
		return errNoConnection
	}
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting && !DiskFull(err) {
		return errUnavailable
	}
	state := SQLState(err)
	switch state {
	case "":
		if isBrokenConnection(err) {
			return errUnavailable
		}
		return nil
	case pgerrcode.ReadOnlySQLTransaction:
		return errReadOnly
	case pgerrcode.DiskFull:
		return errDiskFull
	case pgerrcode.LockNotAvailable, pgerrcode.QueryCanceled, transactionTimeout:
		return errHeldUp
	case pgerrcode.IdleInTransactionSessionTimeout:
		return errUnavailable
	}
	switch class := state[:2] + "000"; class {
	case pgerrcode.TransactionRollback:
		return errHeldUp
	case pgerrcode.ConnectionException, pgerrcode.InsufficientResources, pgerrcode.OperatorIntervention,
		pgerrcode.SystemError:
		return errUnavailable
	}
	return nil
}

// transactionTimeout is a code of Postgres 17, which pgerrcode lacks.
const transactionTimeout = "25P04"

func isBrokenConnection(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, pgconn.ErrConnClosed)
}

// Refused reports whether Postgres answered, but would not take the user, password or database.
func Refused(err error) bool {
	state := SQLState(err)
	return pgerrcode.IsInvalidAuthorizationSpecification(state) || pgerrcode.IsInvalidCatalogName(state)
}

// OutOfConnections reports whether Postgres, or a pooler before it, had no connection to give.
func OutOfConnections(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code == pgerrcode.TooManyConnections || strings.Contains(e.Message, "(max_client_conn)")
	}
	return errors.Is(err, errNoConnection)
}

// DiskFull reports whether Postgres refused for want of space.
func DiskFull(err error) bool { return SQLState(err) == pgerrcode.DiskFull }

// SQLState returns the code of the server's error in err's chain, or "" if there is none.
func SQLState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

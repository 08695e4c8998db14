package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// copier builds rows in COPY's binary format. The tables that grow by the
// item are written through it: COPY costs Postgres half of what INSERT does,
// and pgx's own CopyFrom would box every value.
//
// COPY has no ON CONFLICT. Callers look first, and if another transaction gets
// in between, they lose the race and transact runs them again.
type copier struct {
	table, columns string
	fields         uint16
	data           []byte
}

var copiers = sync.Pool{New: func() any { return new(copier) }}

func newCopier(table, columns string) *copier {
	const header = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" // signature, flags, extension
	c := copiers.Get().(*copier)
	*c = copier{table, columns, uint16(strings.Count(columns, ",") + 1), append(c.data[:0], header...)}
	return c
}

// row starts a row, whose values must follow in the order of the columns.
func (c *copier) row() { c.data = binary.BigEndian.AppendUint16(c.data, c.fields) }

func (c *copier) length(n int) { c.data = binary.BigEndian.AppendUint32(c.data, uint32(n)) }

func (c *copier) null() { c.length(-1) }

// Sizes of Postgres's integers.
const (
	boolean  = 1
	smallint = 2
	integer  = 4
	bigint   = 8
)

func (c *copier) number(size int, n int64) {
	var full [8]byte
	binary.BigEndian.PutUint64(full[:], uint64(n))
	c.bytes(full[8-size:])
}

// numberIf writes a number, or null.
func (c *copier) numberIf(present bool, size int, n int64) {
	if present {
		c.number(size, n)
	} else {
		c.null()
	}
}

func (c *copier) truth(holds bool) {
	var n int64
	if holds {
		n = 1
	}
	c.number(boolean, n)
}

// bigints writes an array of them, which is not empty.
func (c *copier) bigints(values []int64) {
	header := []uint32{1, 0, pgtype.Int8OID, uint32(len(values)), 1} // dimensions, nulls, type, length, first subscript
	c.length(integer*len(header) + (integer+bigint)*len(values))
	for _, field := range header {
		c.data = binary.BigEndian.AppendUint32(c.data, field)
	}
	for _, value := range values {
		c.number(bigint, value)
	}
}

// bytes writes a bytea or a json.
func (c *copier) bytes(value []byte) {
	c.length(len(value))
	c.data = append(c.data, value...)
}

func (c *copier) text(value string) {
	c.length(len(value))
	c.data = append(c.data, value...)
}

// send copies the rows, and ends the copier's use.
func (c *copier) send(ctx context.Context, tx pgx.Tx) error {
	c.data = append(c.data, 0xff, 0xff) // the trailer
	_, err := tx.Conn().PgConn().CopyFrom(ctx, bytes.NewReader(c.data), "COPY "+c.table+" ("+c.columns+") FROM STDIN BINARY")
	if err == nil {
		copiers.Put(c)
	}
	return err
}

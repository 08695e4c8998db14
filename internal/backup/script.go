package backup

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// entry is one part of the SQL that pg_restore writes, such as a table, its rows, or an index.
type entry struct {
	kind   string // such as TABLE or TABLE DATA. It is empty for the settings at the start
	schema string
	name   string // for a part of a table, such as a constraint, the table's name and then its own
	sql    string

	rows io.Reader // if sql is a COPY
}

// heading is the comment with which pg_restore begins an entry.
var heading = regexp.MustCompile(`^-- (?:Data for )?Name: (.*); Type: ([A-Z ]+); Schema: (.*); Owner: `)

// readScript passes each entry of pg_restore's SQL to a function. It skips the rows that the function does not read.
//
// Users' text is only among the rows of a COPY, and no pattern is matched against those. Nor can such a text end the
// rows early, since COPY escapes every backslash and line feed.
func readScript(script io.Reader, take func(entry) error) error {
	lines := bufio.NewReaderSize(script, 64<<10)
	var current entry
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return take(current)
		}
		if err != nil {
			return err
		}
		switch match := heading.FindStringSubmatch(line); {
		case match != nil:
			err = take(current)
			current = entry{name: match[1], kind: match[2], schema: match[3]}
		case current.kind == "TABLE DATA" && strings.HasPrefix(line, "COPY "):
			current.sql = line
			current.rows = &copyRows{lines: lines, atLineStart: true}
			if err = take(current); err == nil {
				_, err = io.Copy(io.Discard, current.rows)
			}
			current = entry{}
		case !strings.HasPrefix(line, `\`): // such a line is a command for psql
			current.sql += line
		}
		if err != nil {
			return err
		}
	}
}

// copyRows reads the rows of a COPY, up to the line that ends them. A row may be far longer than the buffer.
type copyRows struct {
	lines       *bufio.Reader
	unread      []byte
	atLineStart bool
	ended       bool
}

var endOfRows = []byte("\\.\n")

func (c *copyRows) Read(p []byte) (n int, err error) {
	for n < len(p) && !c.ended {
		if len(c.unread) == 0 {
			if err := c.readPiece(); err != nil {
				return n, err
			}
		}
		copied := copy(p[n:], c.unread)
		c.unread = c.unread[copied:]
		n += copied
	}
	if c.ended {
		return n, io.EOF
	}
	return n, nil
}

// readPiece reads a line, or as much of one as the buffer holds.
func (c *copyRows) readPiece() error {
	piece, err := c.lines.ReadSlice('\n')
	switch {
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case err != nil && !errors.Is(err, bufio.ErrBufferFull):
		return err
	case c.atLineStart && bytes.Equal(piece, endOfRows):
		c.ended = true
	default:
		c.unread = piece
		c.atLineStart = err == nil
	}
	return nil
}

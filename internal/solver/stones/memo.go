package stones

import (
	"encoding/binary"
	"errors"
	"sync"
)

// memo keeps what is known of recent rules, so that later calls of Solve do
// not search again. It starts afresh when it would pass memoBytes.
var memo = struct {
	sync.Mutex
	tables map[memoKey]*table
	bytes  int
}{tables: map[memoKey]*table{}}

const memoBytes = 2 << 20

type memoKey struct {
	moves  string
	misere bool
	effort effort
}

// errNothingLearnt is how a search that ended early keeps its result out of the memo.
var errNothingLearnt = errors.New("the search ended before the cycle")

// remember returns what find returns, from the memo if it succeeded before.
func remember(rule Rule, e effort, find func() (*table, error)) (*table, error) {
	moves := make([]byte, 0, 8*len(rule.Moves))
	for _, move := range rule.Moves {
		moves = binary.LittleEndian.AppendUint64(moves, uint64(move))
	}
	key := memoKey{string(moves), rule.Misere, e}

	memo.Lock()
	t, known := memo.tables[key]
	memo.Unlock()
	if known {
		return t, nil
	}
	t, err := find()
	if err != nil {
		return nil, err
	}
	size := 256 + len(moves) // 256 covers the map's entry and the table's fields
	if t != nil {
		size += 8*len(t.losses) + 2*cap(t.values)
	}
	memo.Lock()
	defer memo.Unlock()
	memo.bytes += size
	if memo.bytes > memoBytes {
		clear(memo.tables)
		memo.bytes = size
	}
	memo.tables[key] = t
	return t, nil
}

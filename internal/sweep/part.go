package sweep

import (
	"encoding/binary"
	"iter"
)

// Chunk is consecutive rows, each packed as a few numbers of variable length.
type Chunk struct {
	First, Rows int64
	Data        []byte
}

// Chunks yields chunks in order of their rows, and may be used again.
type Chunks = iter.Seq2[Chunk, error]

// InMemory returns some chunks as Chunks.
func InMemory(chunks []Chunk) Chunks {
	return func(yield func(Chunk, error) bool) {
		for _, chunk := range chunks {
			if !yield(chunk, nil) {
				return
			}
		}
	}
}

// Next takes the chunk's next number. Past the chunk's end, it returns zero.
func (c *Chunk) Next() int64 {
	n, size := binary.Uvarint(c.Data)
	c.Data = c.Data[max(size, 0):]
	return int64(n)
}

// A chunk ends with the row that takes it to chunkBytes. So it fills one page of Postgres, and never needs a second.
const (
	chunkBytes  = 7950
	maxRowBytes = 128
)

// Part is the rows that one solve has worked out.
type Part struct {
	Chunks []Chunk
	Next   int64 // the index of the row after them
	Summary
}

// Add packs the next row.
func (p *Part) Add(numbers ...int64) {
	if n := len(p.Chunks); n == 0 || len(p.Chunks[n-1].Data) >= chunkBytes {
		p.Chunks = append(p.Chunks, Chunk{First: p.Next, Data: make([]byte, 0, chunkBytes+maxRowBytes)})
	}
	c := &p.Chunks[len(p.Chunks)-1]
	for _, n := range numbers {
		c.Data = binary.AppendUvarint(c.Data, uint64(n))
	}
	c.Rows++
	p.Next++
}

// Bytes returns the memory that the rows take.
func (p *Part) Bytes() int64 { return int64(len(p.Chunks)) * (chunkBytes + maxRowBytes) }

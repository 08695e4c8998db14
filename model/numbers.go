package model

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// LongNumber is a number that can pass 2^53, and so is a string in JSON.
type LongNumber int64

// MarshalText implements [encoding.TextMarshaler].
func (n LongNumber) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(n), 10), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *LongNumber) UnmarshalText(text []byte) error {
	value, err := strconv.ParseInt(string(text), 10, 64)
	*n = LongNumber(value)
	return err
}

// LongNumbers is a list of such numbers.
type LongNumbers []int64

// MarshalJSON implements [json.Marshaler].
func (list LongNumbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for _, n := range list {
		text = append(text, '"')
		text = strconv.AppendInt(text, n, 10)
		text = append(text, '"', ',')
	}
	return append(bytes.TrimSuffix(text, []byte(",")), ']'), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (list *LongNumbers) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(bytes.ReplaceAll(text, []byte(`"`), nil), (*[]int64)(list))
}

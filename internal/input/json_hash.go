package input

import (
	"crypto/sha256"
	"encoding/hex"

	"cairn/model"
)

// readHash reads an item that names its game by its hash. That is always a fault, since a reader knows no games.
// The fault has the hash, so that the service can put the game in its place if it has solved it.
func (j *jsonReader) readHash(o *object) *Error {
	for field, key := range jsonKeys {
		if o.has(field) && field != hashField && field != nameField {
			return j.errorAt(o[field].at, "the field %q does not belong beside a hash, which takes only a name", key)
		}
	}
	fault := j.errorAt(o[hashField].at, "no game with a current result is known by this hash; send the game itself")
	fault.Reason = model.UnknownHash
	hash, err := hex.DecodeString(string(o[hashField].text()))
	if err != nil || len(hash) != sha256.Size {
		fault.Message = "expected a whole hash, of 64 hex digits"
		return fault
	}
	fault.Hash = (*[sha256.Size]byte)(hash)
	return fault
}

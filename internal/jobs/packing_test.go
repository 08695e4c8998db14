package jobs

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestATextOfAnyLengthComesBackAsItWasPacked(t *testing.T) {
	random := rand.New(rand.NewPCG(27, 1))
	var buffer []byte
	for length := range shortBytes + 200 {
		for _, alphabet := range []string{
			".",
			".#",
			"......##123456789 \n",
			"abcdefghijklmnopqrstuvwxyz0123456789=,.# \n",
		} {
			text := make([]byte, length)
			for i := range text {
				text[i] = alphabet[random.IntN(len(alphabet))]
			}
			stored := pack(text)
			var err error
			if buffer, err = unpack(stored, buffer); err != nil || !bytes.Equal(buffer, text) {
				t.Fatalf("%q came back as %q: %v", text, buffer, err)
			}
			if alphabet == ".#" && len(stored) > length/2+2 {
				t.Fatalf("%d bytes of two kinds are stored in %d", length, len(stored))
			}
		}
	}
}

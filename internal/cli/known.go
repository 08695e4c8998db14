package cli

import (
	"encoding/hex"
	"errors"
	"io"

	"cairn/client"
	"cairn/internal/input"
	"cairn/internal/testset"
)

// largeFile is the size from which a file takes longer to send than a question whether its game is known.
const largeFile = 256 << 10

// soleGame returns the game of a large file if its hash can stand for the file, and otherwise nil. That needs a file
// of one game with no fault and no warning, because the service could not report those without reading the file.
func soleGame(file *testset.File, options input.Options) (sole *client.Game) {
	if file.Size < largeFile {
		return nil
	}
	warned := false
	options.Name = file.Name
	options.Warn = func(input.Warning) { warned = true }
	// If the file cannot be read, its upload says so.
	_ = file.Read(func(content io.Reader, _ bool) error {
		var canonical input.Canonical
		reader := input.NewReader(content, options)
		first, err := reader.Next(&canonical)
		if err != nil || first.Err != nil {
			return err
		}
		hash := canonical.Finish(first.Game).Hash
		if _, err := reader.Next(&canonical); !errors.Is(err, io.EOF) || warned {
			return err
		}
		sole = &client.Game{Hash: hex.EncodeToString(hash[:])}
		if first.Named {
			sole.Name = first.Name
		}
		return nil
	})
	return sole
}

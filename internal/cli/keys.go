package cli

import (
	"context"
	"fmt"

	"cairn/internal/input"
	"cairn/internal/program"
	"cairn/internal/store"
	"cairn/model"
)

type keysCommand struct {
	Create createKeyCommand `cmd:"" help:"Make a key, and print it this once."`
	List   listKeysCommand  `cmd:"" help:"List the keys' names and roles."`
	Revoke revokeKeyCommand `cmd:"" help:"End a key, within seconds."`
	Database
}

type createKeyCommand struct {
	Name string     `arg:"" help:"Whose key it is."`
	Role model.Role `required:"" enum:"read,submit,admin" help:"read; submit, which can also cancel and retry; or admin, which can also delete."`
}

func (c *createKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	if c.Name == "" || len(c.Name) > input.MaxNameBytes {
		return program.Exitf(program.Usage, "a key's name has 1 to %d bytes", input.MaxNameBytes)
	}
	return keys.useEvenIfNew(ctx, func(db *store.Store) error {
		secret, err := db.CreateKey(ctx, model.CleanText(c.Name), c.Role)
		if err == nil {
			fmt.Println(secret)
			say("keep this key safe: it cannot be shown again")
		}
		return err
	})
}

type listKeysCommand struct{}

func (listKeysCommand) Run(ctx context.Context, keys *keysCommand) error {
	return keys.useMigrated(ctx, func(db *store.Store) error {
		all, err := db.Keys(ctx)
		if err != nil {
			return err
		}
		t := newTable("NAME", "ROLE", "CREATED", "REVOKED")
		for _, key := range all {
			cells := []string{key.Name, string(key.Role), shownTime(key.CreatedAt)}
			if key.RevokedAt != nil {
				cells = append(cells, shownTime(*key.RevokedAt))
			}
			t.Write(cells)
		}
		return t.Flush()
	})
}

type revokeKeyCommand struct {
	Name string `arg:"" help:"The key's name."`
}

// Run works on the schema of any release, so that a key that has leaked need not wait for an upgrade.
func (c *revokeKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	return keys.use(ctx, func(db *store.Store) error {
		version, err := db.Schema(ctx)
		if err != nil {
			return err
		}
		if version == 0 {
			return db.CheckSchema(ctx)
		}
		if err := db.RevokeKey(ctx, model.CleanText(c.Name)); err != nil {
			return err
		}
		say("revoked the key %s", c.Name)
		return nil
	})
}

// Package migrations embeds the schema, as golang-migrate files. schema.sql is what they add up to.
//
// A kill can leave a migration applied but not recorded. So each one is safe to run twice, or else
// clears the mark "dirty" in its own transaction.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.up.sql *.down.sql
var Files embed.FS

// Schema is schema.sql, against which cairn doctor checks a database.
//
//go:embed schema.sql
var Schema string

// Package migrations embeds the schema, as golang-migrate files.
//
// A released migration is never edited. Each must be safe to run twice, because
// a kill can leave it applied but not recorded, and must leave the previous
// release able to run, because processes are replaced after it.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS

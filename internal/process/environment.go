package process

import (
	"slices"
	"strings"
)

var (
	// These begin the names of Cairn's variables, of those for Postgres and Redis, and of systemd's folder of secrets.
	privatePrefixes = []string{
		"CAIRN_",
		"PG",
		"POSTGRES",
		"REDIS",
		"VALKEY",
		"DATABASE_",
		"DB_",
		"CREDENTIALS_DIRECTORY",
	}
	// These mark a connection string, which hosts hand out under names of their own.
	privateMarks = []string{"postgres://", "postgresql://", "redis://", "rediss://", "password="}
)

// isPrivate reports whether a variable, given as NAME=VALUE, may hold a key or the way into Cairn's servers.
func isPrivate(variable string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(variable, prefix) }
	contains := func(mark string) bool { return strings.Contains(variable, mark) }
	return slices.ContainsFunc(privatePrefixes, begins) || slices.ContainsFunc(privateMarks, contains)
}

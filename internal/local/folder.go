package local

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is a command's way into a data folder, whether cairn up is running there or not.
type Folder struct {
	DatabaseURL string
	IsUp        bool   // cairn up is running there
	RedisURL    string // empty unless it is

	// Close stops the Postgres that was started for the command, if one was.
	Close func()
}

// HasData reports whether a Postgres has ever been started in a data folder.
// If this user may not look, it says yes, and opening the folder gives the error.
func HasData(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "postgres", "data"))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open finds the servers of the cairn up that runs in a folder. Failing that, it starts the folder's Postgres,
// on new data if there is none. It calls onWait if it has to wait for another command that is using the folder.
func Open(ctx context.Context, dir string, onWait func()) (*Folder, error) {
	turn, lock, err := takeTurn(ctx, dir, onWait)
	if err != nil {
		return nil, err
	}
	isUp := !tryLock(lock)
	_ = lock.Close() // nothing was written
	if isUp {
		defer turn.Close()
		return runningIn(dir)
	}
	postgres, err := startFolderPostgres(ctx, dir)
	if err != nil {
		return nil, errors.Join(err, turn.Close())
	}
	stop := func() {
		postgres.Stop()
		_ = turn.Close() // it was only read
	}
	return &Folder{DatabaseURL: postgres.URL, Close: stop}, nil
}

func runningIn(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	postgresHome, err := shortPath(filepath.Join(dir, "postgres"))
	if err != nil {
		return nil, err
	}
	redisHome, err := shortPath(filepath.Join(dir, "redis"))
	if err != nil {
		return nil, err
	}
	return &Folder{
		DatabaseURL: databaseURL(postgresHome, "postgres"),
		IsUp:        true,
		RedisURL:    "unix://" + filepath.Join(redisHome, redisSocket),
		Close:       func() {},
	}, nil
}

// Package local runs a private Postgres and Redis from the installed binaries,
// for cairn up and for tests. They listen only on sockets in folders that other
// users cannot enter, and so run beside any system service.
//
// A data folder has two locks. Whoever starts its servers first takes its turn, which is a lock on the folder itself.
// cairn up ends its turn once they run, and holds the file "lock" instead. Any other command keeps its turn to its end.
package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// Stack is a running Postgres and Redis.
type Stack struct {
	Postgres *Postgres
	Redis    *Redis
	lock     *os.File
}

// Start starts both servers on the data under dir, which it creates if need be.
// It calls onWait if it has to wait for a command that is using the folder.
func Start(ctx context.Context, dir string, onWait func()) (s *Stack, err error) {
	turn, lock, err := takeTurn(ctx, dir, onWait)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	s = &Stack{lock: lock}
	if !tryLock(s.lock) {
		err = fmt.Errorf("another cairn up is using %s; stop it, or give this one its own --data", dir)
	}
	if err == nil {
		s.Redis, err = StartRedis(ctx, filepath.Join(dir, "redis"))
	}
	if err == nil {
		s.Postgres, err = startFolderPostgres(ctx, dir)
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// startFolderPostgres starts the Postgres of a data folder. By default, Postgres would keep up to 4 GB of old log
// files for reuse, however little data is left. A low min_wal_size does not remove those that it has already kept.
func startFolderPostgres(ctx context.Context, dir string) (*Postgres, error) {
	return StartPostgres(ctx, filepath.Join(dir, "postgres"), "wal_recycle=off")
}

// takeTurn waits until nobody else is starting a data folder's servers, or is running them for a command.
// It returns the locked folder, and the file that cairn up locks. The caller closes both.
func takeTurn(ctx context.Context, dir string, onWait func()) (turn, lock *os.File, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, fmt.Errorf("make the data folder: %w", err)
	}
	if turn, err = os.Open(dir); err != nil {
		return nil, nil, fmt.Errorf("use the data folder: %w", err)
	}
	onWait = sync.OnceFunc(onWait)
	err = poll(ctx, func() (bool, error) {
		ours := tryLock(turn)
		if !ours {
			onWait()
		}
		return ours, nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another cairn command is still using it")
	}
	if err == nil {
		lock, err = os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	}
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("use the data folder %s: %w", dir, err), turn.Close())
	}
	return turn, lock, nil
}

// Socket returns the path for one more socket that other users cannot reach.
func (s *Stack) Socket(name string) string { return filepath.Join(s.Redis.home.short, name+".sock") }

// Stop shuts both servers down cleanly.
func (s *Stack) Stop() error {
	if s.Redis != nil {
		s.Redis.Stop()
	}
	if s.Postgres != nil {
		s.Postgres.Stop()
	}
	return s.lock.Close()
}

// Package local runs a private Postgres and Redis from the installed binaries,
// for cairn up and for tests. They listen only on sockets in folders that other
// users cannot enter, and so run beside any system service.
package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Stack is a running Postgres and Redis.
type Stack struct {
	Postgres *Postgres
	Redis    *Redis
	lock     *os.File
}

// Start starts both servers on the data under dir, which it creates if need be.
func Start(ctx context.Context, dir string) (s *Stack, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	s = &Stack{}
	if s.lock, err = os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, fmt.Errorf("use the data folder: %w", err)
	}
	if !tryLock(s.lock) {
		err = fmt.Errorf("another cairn up is using %s; stop it, or give this one its own --data", dir)
	}
	if err == nil {
		s.Redis, err = StartRedis(ctx, filepath.Join(dir, "redis"))
	}
	if err == nil {
		s.Postgres, err = StartPostgres(ctx, filepath.Join(dir, "postgres"))
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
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

package local

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// home is a server's private folder.
//
// The server and all its children inherit the locked handle of the folder. So
// the lock is free exactly when none of them lives, whatever a pid file says.
type home struct {
	path   string
	handle *os.File
	// short is a path to the folder that leaves room for a socket's name: a
	// socket's whole path holds only about 100 bytes.
	short string
}

// openHome locks a folder. If a process that was killed left a server running there, it stops that server first.
func openHome(ctx context.Context, path, pidFile string) (*home, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err == nil {
		err = os.Chmod(path, 0o700)
	}
	if err != nil {
		return nil, err
	}
	h := &home{path: path}
	if h.short, err = shortPath(path); err != nil {
		return nil, err
	}
	if h.handle, err = os.Open(path); err != nil {
		return nil, err
	}
	signalled := false
	err = poll(ctx, func() (bool, error) {
		if tryLock(h.handle) {
			return true, nil
		}
		if pid := readPID(filepath.Join(path, pidFile)); pid > 1 && !signalled {
			signalled = true
			_ = syscall.Kill(pid, syscall.SIGINT) // it may be on its way out already
		}
		return false, nil
	})
	if err != nil {
		h.close()
		return nil, fmt.Errorf("stop the server that is still running in %s: %w", path, err)
	}
	return h, os.RemoveAll(filepath.Join(path, pidFile))
}

func (h *home) close() {
	_ = h.handle.Close() // it was only read
	if h.short != h.path {
		// The next start reuses what is left.
		_ = os.Remove(h.short)
		_ = os.Remove(filepath.Dir(h.short))
	}
}

func tryLock(f *os.File) bool {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func readPID(file string) int {
	content, _ := os.ReadFile(file) // no file, no pid
	line, _, _ := strings.Cut(string(content), "\n")
	pid, _ := strconv.Atoi(line)
	return pid
}

// shortPath returns the path itself if it is short and plain, and otherwise a
// link to it, which has the same name at every start.
func shortPath(path string) (string, error) {
	unusual := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"#%&'+,;=?\`, r) }
	if len(path) <= 80 && !strings.ContainsFunc(path, unusual) {
		return path, nil
	}
	sum := sha256.Sum256([]byte(path))
	dir := fmt.Sprintf("/tmp/cairn-%d-%x", os.Geteuid(), sum[:6])
	_ = os.Mkdir(dir, 0o700) // whether it is new or not, it is checked next
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || info.Mode().Perm() != 0o700 || int(stat.Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s is not a private folder of this user; remove it", dir)
	}
	link := filepath.Join(dir, "home")
	if target, _ := os.Readlink(link); target == path { // a running server's clients may be using it
		return link, nil
	}
	if err := os.RemoveAll(link); err != nil {
		return "", err
	}
	return link, os.Symlink(path, link)
}

// poll waits for a condition, for as long as a long crash recovery may take.
func poll(ctx context.Context, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

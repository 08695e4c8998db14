package custom

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"cairn/model"
)

// Folder is a worker's temporary folder, which holds the copies of its programs and the folders that they run in.
//
// The worker keeps it locked. That stops systemd from clearing it for its age, and lets the next worker tell it from
// the folder of one that was killed.
type Folder struct{ lock *os.File }

const (
	folderPrefix = "cairn-solvers-"
	// lockedMark is a file that is made once its folder is locked. A folder without it may still be in the making.
	lockedMark = "locked"
)

// NewFolder makes a folder in $TMPDIR, and removes those that killed workers have left there.
func NewFolder() (*Folder, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	path, err := os.MkdirTemp(parent, folderPrefix)
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder that the worker may write to", err)
	}
	folder, err := lockFolder(path)
	if err != nil {
		return nil, err
	}
	return folder, os.WriteFile(filepath.Join(path, lockedMark), nil, 0o600)
}

func lockFolder(path string) (*Folder, error) {
	lock, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		lock.Close()
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return &Folder{lock}, nil
}

func removeAbandoned(parent string) {
	marks, _ := filepath.Glob(filepath.Join(parent, folderPrefix+"*", lockedMark)) // Leftovers only take room.
	for _, mark := range marks {
		if abandoned, err := lockFolder(filepath.Dir(mark)); err == nil {
			abandoned.Remove()
		}
	}
}

// Remove removes the folder with all that it holds.
func (f *Folder) Remove() {
	_ = os.RemoveAll(f.lock.Name()) // The next worker tries again.
	f.lock.Close()
}

// Add copies an offered program, so that a later change of its file changes no answer, and hashes the copy.
//
// Add every program before running any. A child that starts meanwhile would hold the copy open for writing for a
// moment, and Linux does not run such a file.
func (f *Folder) Add(offer Offer) (*Program, error) {
	home, err := os.MkdirTemp(f.lock.Name(), offer.Name+"-")
	if err != nil {
		return nil, err
	}
	// The copy keeps the file's name, which some programs and interpreters look at.
	path := filepath.Join(home, filepath.Base(offer.Path))
	hash, err := copyAndHash(offer.Path, path)
	if err != nil {
		return nil, err
	}
	if unix.Access(path, unix.X_OK) != nil {
		return nil, fmt.Errorf("%s is mounted noexec; set TMPDIR to a folder from which programs may run", os.TempDir())
	}
	solver := model.Solver{Name: offer.Name, SHA256: hash, MemoryBytes: offer.Memory}
	return &Program{Solver: solver, path: path, emptyFolders: make(chan string, runtime.NumCPU())}, nil
}

func copyAndHash(from, to string) (string, error) {
	original, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer original.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o500)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(copied, hash), original)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, copied.Close())
}

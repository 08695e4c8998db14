// Package backup writes Cairn's tables to a file, and puts them back.
//
// A backup is an archive in pg_dump's custom format. To restore one, pg_restore only turns it into SQL. Cairn runs that
// SQL itself, so that it can pick its own objects, put them in any schema, and commit them with its own last steps.
package backup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"cairn/internal/local"
	"cairn/internal/postgres"
)

// Written describes a backup that has been made.
type Written struct {
	Version int // of its schema
	Bytes   int64
}

// Write makes a backup, as of one moment. The file has mode 600.
// Any file that was at the path stays there until the new one is whole, and on the disk.
func Write(ctx context.Context, db *postgres.DB, path string) (Written, error) {
	contents, err := db.Contents(ctx)
	if err != nil {
		return Written{}, err
	}
	if contents.Version == 0 {
		return Written{}, errors.New("the database has none of Cairn's tables, so there is nothing to back up")
	}
	dump, err := dumpCommand(ctx, db, contents)
	if err != nil {
		return Written{}, err
	}
	size, err := replaceFile(path, func(file *os.File) error {
		var complaint bytes.Buffer
		dump.Args = append(dump.Args, "--file="+file.Name())
		dump.Stderr = &complaint
		if err := dump.Run(); err != nil {
			return cmp.Or(context.Cause(ctx), failure(dump, err, complaint.String()))
		}
		after, err := db.Contents(ctx)
		if err == nil && after.Version != contents.Version {
			return errors.New("the database was migrated during the backup; take another")
		}
		return err
	})
	return Written{contents.Version, size}, err
}

func dumpCommand(ctx context.Context, db *postgres.DB, contents postgres.Contents) (*exec.Cmd, error) {
	major, err := db.Major(ctx)
	if err != nil {
		return nil, err
	}
	role, err := db.Role(ctx)
	if err != nil {
		return nil, err
	}
	program, err := local.FindDump(ctx, major)
	if err != nil {
		return nil, err
	}
	// The lightest compression is the quickest, and still gives each table a checksum.
	cmd := exec.CommandContext(ctx, program.Path, "--format=custom", "--compress=1", "--no-password", "--role="+role,
		"--no-privileges", "--no-publications")
	cmd.Args = append(cmd.Args, selection(contents)...)
	db.ConnectProgram(cmd)
	return cmd, nil
}

// selection returns the flags that have pg_dump take Cairn's objects.
//
// pg_dump can pick relations by name, but not functions. So a backup names Cairn's relations, and a restore takes the
// functions from the migrations. The migrations lack the functions of schema 8. For that schema, a backup takes
// everything but the relations of other programs.
func selection(contents postgres.Contents) (flags []string) {
	if contents.Own.IsOfRelease8() {
		for _, name := range contents.Others {
			flags = append(flags, "--exclude-table="+contents.Schema+"."+name)
		}
		return append(flags, "--schema="+contents.Schema)
	}
	for _, name := range contents.Own.Relations() {
		flags = append(flags, "--table="+contents.Schema+"."+name)
	}
	return flags
}

// failure returns the error of a program, in its own words if it had any.
func failure(cmd *exec.Cmd, err error, complaint string) error {
	if complaint = strings.TrimSpace(complaint); complaint != "" {
		return errors.New(complaint)
	}
	return fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
}

// replaceFile has a file written under another name, and then moves it to a path. It returns the file's size.
func replaceFile(path string, write func(*os.File) error) (size int64, err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if old, err := os.Lstat(path); err == nil && !old.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file; give the name of one", path)
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	file, err := os.CreateTemp(folder.Name(), ".cairn-backup-*.partial")
	if refusal, ok := errors.AsType[*fs.PathError](err); ok {
		return 0, fmt.Errorf("write a file in %s: %w", folder.Name(), refusal.Err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file); err != nil {
		return 0, err
	}
	if err := file.Sync(); err != nil {
		return 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return 0, err
	}
	return info.Size(), folder.Sync()
}

package local

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres is a running Postgres, with fsync and synchronous commits on.
type Postgres struct {
	server
	URL string
	Bin string // the folder of its programs
}

// DatabaseURL returns the URL of another database on the server.
func (p *Postgres) DatabaseURL(name string) string { return databaseURL(p.home.short, name) }

func databaseURL(socketFolder, name string) string {
	return "postgres://cairn@:5432/" + name + "?host=" + socketFolder
}

// StartPostgres starts a server in a folder, on new data if there is none.
// Any settings, as in "max_connections=100", replace its own.
func StartPostgres(ctx context.Context, dir string, settings ...string) (p *Postgres, err error) {
	h, err := openHome(ctx, dir, "data/postmaster.pid")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			h.close()
		}
	}()
	version, _ := os.ReadFile(filepath.Join(h.path, "data", "PG_VERSION")) // absent at the first start
	major, _ := strconv.Atoi(strings.TrimSpace(string(version)))           // and then this is zero
	c := cluster{home: h, root: h.short}
	if c.bin, err = findServer(ctx, major); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		if err := c.dropRoot(); err != nil {
			return nil, err
		}
	}
	if version == nil {
		if err := c.initialise(ctx); err != nil {
			return nil, err
		}
	}
	// The lock of the socket is stale. Postgres would not see that if another process now has the pid in it.
	if err := os.RemoveAll(filepath.Join(h.path, ".s.PGSQL.5432.lock")); err != nil {
		return nil, err
	}
	url := databaseURL(h.short, "postgres")
	cmd := c.command(context.WithoutCancel(ctx), "postgres", "-D", c.root+"/data", "-k", c.root, "-p", "5432")
	defaults := []string{"listen_addresses=", "max_connections=300", "shared_buffers=256MB", "max_wal_size=4GB"}
	for _, setting := range slices.Concat(defaults, settings) {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	s, err := startServer(ctx, h, cmd, func() bool {
		conn, err := pgconn.Connect(ctx, url)
		return err == nil && conn.Close(ctx) == nil
	})
	if err != nil {
		return nil, err
	}
	return &Postgres{s, url, c.bin}, nil
}

// cluster is how Postgres's programs are run on a home.
type cluster struct {
	home       *home
	bin        string
	root       string // the home, as those programs can reach it
	credential *syscall.Credential
}

func (c *cluster) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(c.bin, name), args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"}
	cmd.ExtraFiles = []*os.File{c.home.handle}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.credential}
	return cmd
}

// dropRoot has the programs run as the home's owner, because Postgres refuses to run as root. If root is that owner,
// it first gives the home to an ordinary user. That user may be unable to enter the home's parents, so on Linux it
// goes through the inherited handle.
func (c *cluster) dropRoot() error {
	if runtime.GOOS == "linux" {
		c.root = "/proc/self/fd/3"
	}
	info, err := c.home.handle.Stat()
	if err != nil {
		return err
	}
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
		c.credential = &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}
		return nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return fmt.Errorf("find a user for Postgres, which will not run as root: %w", err)
		}
	}
	uid, _ := strconv.Atoi(account.Uid) // numeric on every Unix
	gid, _ := strconv.Atoi(account.Gid)
	c.credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return c.home.handle.Chown(uid, gid)
}

// initialise makes the data under another name first, so that a kill cannot leave half of it.
func (c *cluster) initialise(ctx context.Context) error {
	fresh := filepath.Join(c.home.path, "new")
	if err := os.RemoveAll(fresh); err != nil {
		return err
	}
	cmd := c.command(ctx, "initdb", "-D", c.root+"/new", "-U", "cairn", "-A", "trust", "-E", "UTF8", "--no-locale")
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, said)
	}
	return os.Rename(fresh, filepath.Join(c.home.path, "data"))
}

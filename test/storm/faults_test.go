//go:build faults

package storm

import (
	"context"
	"math/rand/v2"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/internal/local"
	h "cairn/test/harness"
)

type fault struct {
	name   string
	weight int
	cause  func(*storm, *rand.Rand)
}

var faults = []fault{
	{"kill a worker", 12, func(s *storm, r *rand.Rand) { s.replaceWorker(r, syscall.SIGKILL) }},
	{"stop a worker", 5, func(s *storm, r *rand.Rand) { s.replaceWorker(r, syscall.SIGTERM) }},
	{"kill an API", 6, (*storm).killAPI},
	{
		"freeze a worker",
		8,
		func(s *storm, r *rand.Rand) { s.freeze(r, s.workers[r.IntN(len(s.workers))].Child, 14*time.Second) },
	},
	{
		"freeze an API",
		4,
		func(s *storm, r *rand.Rand) { s.freeze(r, s.apis[r.IntN(len(s.apis))].Child, 3*time.Second) },
	},
	{"freeze Redis", 3, func(s *storm, r *rand.Rand) { s.freeze(r, s.cluster.Redis.Child, 3*time.Second) }},
	{"flush Redis", 8, func(s *storm, _ *rand.Rand) {
		s.cluster.Redis.Signal(syscall.SIGCONT)
		s.cluster.RedisDo("FLUSHALL")
	}},
	{"kill Redis", 3, func(s *storm, _ *rand.Rand) {
		s.cluster.Redis.Signal(syscall.SIGKILL)
		s.cluster.Redis.Stop()
		s.cluster.StartRedis()
	}},
	{"crash Postgres", 2, func(s *storm, _ *rand.Rand) {
		s.cluster.Postgres.Signal(syscall.SIGQUIT) // it exits at once, and must recover from its log
		s.cluster.Postgres.Stop()
		s.cluster.StartPostgres()
	}},
	{"silence Postgres", 3, func(s *storm, _ *rand.Rand) { s.silence(s.proxied.ToPostgres) }},
	{"silence Redis", 3, func(s *storm, _ *rand.Rand) { s.silence(s.proxied.ToRedis) }},
	{"cut Postgres", 4, func(s *storm, _ *rand.Rand) { s.proxied.ToPostgres.Cut() }},
	{"cancel", 12, func(s *storm, r *rand.Rand) { s.control(r, "/cancel") }},
	{"retry", 8, func(s *storm, r *rand.Rand) { s.control(r, "/retry") }},
	{"prune", 8, (*storm).prune},
}

func pick(random *rand.Rand) fault {
	total := 0
	for _, f := range faults {
		total += f.weight
	}
	for i, left := 0, random.IntN(total); ; i++ {
		left -= faults[i].weight
		if left < 0 {
			return faults[i]
		}
	}
}

func (s *storm) replaceWorker(random *rand.Rand, signal syscall.Signal) {
	i := random.IntN(len(s.workers))
	s.workers[i].Signal(signal)
	s.workers[i].Signal(syscall.SIGCONT)
	s.workers[i] = s.startWorker()
}

func (s *storm) killAPI(random *rand.Rand) {
	i := random.IntN(len(s.apis))
	s.apis[i].Kill()
	s.apis[i] = s.proxied.API("--listen", strings.TrimPrefix(s.apis[i].URL, "http://"))
}

// freeze stops a process for up to some time, though mostly for much less.
func (s *storm) freeze(random *rand.Rand, process *local.Child, longest time.Duration) {
	pause := time.Duration(random.Float64() * random.Float64() * float64(longest))
	process.Signal(syscall.SIGSTOP)
	s.thawing.Go(func() {
		time.Sleep(pause)
		process.Signal(syscall.SIGCONT)
	})
}

// silence closes the silent connections after a while, as a TCP keep-alive would.
// Otherwise the server would run out of sessions.
func (s *storm) silence(proxy *h.Proxy) { time.AfterFunc(20*time.Second, proxy.Silence()) }

// control asks for a change of one batch under way, and does not wait for the answer.
func (s *storm) control(random *rand.Rand, action string) {
	api := s.clients[random.IntN(len(s.clients))]
	for id := range s.live.Range {
		s.thawing.Go(func() { s.ask(api, "POST", "/v1/batches/"+id.(string)+action, "") })
		return
	}
}

// prune makes the jobs look old, so that it takes each as soon as no batch refers to it.
func (s *storm) prune(*rand.Rand) {
	url := s.cluster.DatabaseURL
	s.thawing.Go(func() {
		ctx := context.Background()
		if conn, err := pgx.Connect(ctx, url); err == nil {
			_, _ = conn.Exec(ctx, `
				UPDATE jobs SET created_at = '2000-01-01'
				WHERE id IN (SELECT id FROM jobs WHERE created_at > '2001-01-01' FOR UPDATE SKIP LOCKED);
				UPDATE results SET solved_at = '2000-01-01'
				WHERE first_job IN (
					SELECT first_job FROM results WHERE solved_at > '2001-01-01' FOR UPDATE SKIP LOCKED)`)
			_ = conn.Close(ctx) // Postgres may have crashed meanwhile
		}
		if out := s.proxied.Cairn("prune", "--older-than", "1d"); out.Status != 0 && out.Status != 3 {
			s.t.Errorf("prune: %s", out.Stderr)
		}
	})
}

//go:build deploy

// Package deploy checks each file of deploy/ with its own tool, and holds what
// the files and the docs name against the real programs. No container is run.
package deploy

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/dustin/go-humanize"

	h "cairn/test/harness"
)

func TestMain(m *testing.M) { h.Main(m) }

func tool(t *testing.T, environment []string, command ...string) h.Output {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = filepath.Join(h.Root(), "deploy")
	cmd.Env = append(os.Environ(), environment...)
	return h.Run(t, cmd)
}

// matches returns the first group of each match of a pattern.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// filesUnder returns the content of some files and folders of the project, by path.
func filesUnder(t testing.TB, paths ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	project := os.DirFS(h.Root())
	for _, root := range paths {
		h.Check(t, fs.WalkDir(project, root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && filepath.Ext(path) != ".png" {
				files[path] = string(h.Must(fs.ReadFile(project, path))(t))
			}
			return err
		}))
	}
	return files
}

func number(t testing.TB, text string) int {
	t.Helper()
	return h.Must(strconv.Atoi(text))(t)
}

// size reads a number of bytes as any of the formats writes it.
func size(t testing.TB, text string) uint64 {
	t.Helper()
	return h.Must(humanize.ParseBytes(regexp.MustCompile(`([MG])i?$`).ReplaceAllString(text, "${1}iB")))(t)
}

// checkAPIMemory checks that the API's limit covers the sum in docs/memory.md.
func checkAPIMemory(t *testing.T, text, limitPattern string) {
	found := regexp.MustCompile(`(?s)--max-uploads=(\d+).*?` + limitPattern).FindStringSubmatch(text)
	if need := uint64(100+(number(t, found[1])+4)*(100+2*32)+2*300+2*64+64*2) << 20; size(t, found[2]) < need {
		t.Errorf("the API has %s, and may need %d MiB", found[2], need>>20)
	}
}

// checkCaps checks that each worker's --memory equals the first memory limit after it.
func checkCaps(t *testing.T, text, limitPattern string, workers int) {
	pairs := regexp.MustCompile(`(?s)--memory=(\w+).*?`+limitPattern).FindAllStringSubmatch(text, -1)
	h.Equal(t, "workers", len(pairs), workers)
	for _, pair := range pairs {
		h.Equal(t, "the limit of --memory="+pair[1], size(t, pair[2]), size(t, pair[1]))
	}
}

func TestCompose(t *testing.T) {
	if out := tool(t, []string{"POSTGRES_PASSWORD=", "REDIS_PASSWORD=b"}, "docker-compose", "config"); out.Status == 0 {
		t.Error("the Compose file has a default password")
	}
	passwords := []string{"POSTGRES_PASSWORD=a", "REDIS_PASSWORD=b"}
	config := tool(t, passwords, "docker-compose", "config").Expect(t, 0).Stdout
	checkCaps(t, config, `mem_limit: "?(\d+)`, 1)
	h.Equal(t, "services that build the image", strings.Count(config, "\n    build:"), 1)
	checkAPIMemory(t, config, `mem_limit: "?(\d+)`)
	h.Equal(t, "health checks", strings.Count(config, "\n    healthcheck:"), 4)
}

func TestKustomize(t *testing.T) {
	built := tool(t, nil, "kustomize", "build", "kubernetes").Expect(t, 0).Stdout
	h.Equal(t, "objects", matches(`(?m)^kind: (\w+)`, built), []string{
		"Service", "Service", "Service", "Deployment", "Deployment", "Deployment",
		"Job", "ScaledObject", "ScaledObject", "NetworkPolicy",
	})
	h.Equal(t, "scaled pools",
		matches(`scaleTargetRef:\s+name: (\S+)`, built), matches(`(?m)^  name: (cairn-worker\S+)`, built)[:2])
	checkCaps(t, built, `limits:\s+memory: (\w+)`, 2)
	checkAPIMemory(t, built, `limits:\s+memory: (\w+)`)
	h.Equal(t, "pools that notice a missing scrape",
		[]int{strings.Count(built, `ignoreNullValues: "false"`), strings.Count(built, "fallback:")}, []int{2, 2})
	for _, scraped := range matches(`names: \[([\w-]+)`, filesUnder(t, "deploy")["deploy/prometheus/kubernetes.yaml"]) {
		h.Contains(t, built, "  name: "+scraped+"\n")
	}
	for _, image := range matches(`image: (\S+)`, built) {
		h.Contains(t, filesUnder(t, "docs")["docs/operations.md"], "-t "+image+" .")
	}

	// The migration has three connections, and Postgres keeps three for its superusers.
	connections := number(t, matches(`(?m)^  replicas: (\d+)`, built)[0])*16 + 3
	for i, pods := range matches(`maxReplicaCount: (\d+)`, built) {
		connections += number(t, pods) * (number(t, matches(`--concurrency=(\d+)`, built)[i]) + 4)
	}
	if connections > 97 {
		t.Errorf("at full scale, the pods need %d connections or more", connections)
	}
	h.Equal(t, "deployments that stop before they start", strings.Count(built, "type: Recreate"), 3)
}

func TestOnlyPrometheusMayReachTheWorkers(t *testing.T) {
	built := tool(t, nil, "kustomize", "build", "kubernetes").Expect(t, 0).Stdout
	_, policy, _ := strings.Cut(built, "kind: NetworkPolicy\n")
	h.Equal(t, "the pods that it guards", matches(`\n  podSelector:\s+matchLabels:\s+(.*)`, policy),
		[]string{"app: cairn-worker"})
	h.Equal(t, "pools with that label", len(matches(`(template):\s+metadata:\s+labels:\s+app: cairn-worker`, built)), 2)
	h.Contains(t, policy, "policyTypes:\n  - Ingress\n")

	h.Equal(t, "kinds of sender", matches(`- (\w+Selector|ipBlock):`, policy), []string{"namespaceSelector"})
	admitted := matches(`kubernetes.io/metadata.name: (\S+)`, policy)
	prometheus := slices.Compact(matches(`serverAddress: http://\w+\.(\w+)`, built))
	h.Equal(t, "the namespace that it admits", admitted, prometheus)
}

func TestSystemdUnits(t *testing.T) {
	dir := t.TempDir()
	var units []string
	for path, unit := range filesUnder(t, "deploy/systemd") {
		copied := filepath.Join(dir, filepath.Base(path))
		units = append(units, copied)
		h.Check(t, os.WriteFile(copied, []byte(strings.ReplaceAll(unit, "/usr/local/bin", h.Bin(t))), 0o600))
		checkCaps(t, unit, `MemoryMax=(\w+)`, strings.Count(unit, "cairn-worker"))
		if filepath.Ext(path) == ".service" {
			h.Contains(t, matches(`After=(.*)`, unit)[0], "postgresql.service")
			h.Contains(t, filesUnder(t, "docs")["docs/operations.md"],
				"sudo install bin/cairn* "+filepath.Dir(matches(`ExecStart=(\S+)`, unit)[0]))
		}
	}
	out := tool(t, nil, append([]string{"systemd-analyze", "verify"}, units...)...).Expect(t, 0)
	h.Equal(t, "complaints", matches(`(cairn\S*:\d+:.*)`, out.Stderr), nil)
}

func TestDistPacksTrackedFilesOnly(t *testing.T) {
	checkout := t.TempDir()
	tool(t, nil, "git", "clone", "--quiet", h.Root(), checkout).Expect(t, 0)
	// The script is tested as it is now, committed or not.
	tool(t, nil, "cp", "../scripts/dist", filepath.Join(checkout, "scripts")).Expect(t, 0)
	h.Check(t, os.WriteFile(filepath.Join(checkout, "deploy/.env"), []byte("POSTGRES_PASSWORD=secret\n"), 0o600))
	platform := runtime.GOOS + "-" + runtime.GOARCH
	tool(t, nil, filepath.Join(checkout, "scripts/dist"), "1", platform).Expect(t, 0)
	archive := filepath.Join(checkout, "dist", "cairn-1-"+platform+".tar.gz")
	packed := tool(t, nil, "tar", "-tf", archive).Expect(t, 0).Stdout
	h.Contains(t, packed, "/cairn-worker\n", "/deploy/compose.yaml\n", "/docs/api.md\n")
	h.Equal(t, "the passwords are packed", strings.Contains(packed, ".env"), false)
}

func help(t *testing.T, program string, args ...string) string {
	return h.Run(t, h.Command(t, program, append(args, "--help")...)).Expect(t, 0).Stdout
}

func TestEveryCommandLineInDeployParses(t *testing.T) {
	texts := filesUnder(t, "deploy")
	texts["built"] = tool(t, nil, "kustomize", "build", "kubernetes").Stdout
	checked := 0
	for path, text := range texts {
		for _, line := range matches(`(?:command:\s+[\[-] ?|CMD \["|ExecStart=\S*/)(cairn(?:.|\n\s+- )*)`, text) {
			words := regexp.MustCompile(`-*\w[^\s",\]]*`).FindAllString(line, -1)
			// With a URL that is no URL, a sound command line gets as far as that and no further.
			isListen := func(word string) bool { return strings.HasPrefix(word, "--listen=") }
			cmd := h.Command(t, words[0], slices.DeleteFunc(words[1:], isListen)...)
			cmd.Env = append(cmd.Env, "CAIRN_DATABASE_URL=:", "CAIRN_REDIS_URL=:", "CAIRN_LISTEN=127.0.0.1:0")
			if out := h.Run(t, cmd); !strings.Contains(out.Stderr, "the database URL is not valid") {
				t.Errorf("%s: %v: %s", path, words, out.Stderr)
			}
			checked++
		}
	}
	h.Equal(t, "command lines", checked, 12)
}

func TestEveryVariableFlagAndMetricNamedExists(t *testing.T) {
	c := h.New(t)
	c.Receiver("site", nil)
	api := c.API()
	worker := c.Worker("--listen", "127.0.0.1:0")
	api.Verify(api.Submit("", "5"), []string{"SK"})
	workerPort := h.At(t, worker.Await(`"worker listening","url":"([^"]+)"`))
	workerPort.Get("/readyz").Expect(200)
	known := api.Get("/metrics").Body + workerPort.Get("/metrics").Body
	known += help(t, "cairn-api") + help(t, "cairn-worker") + help(t, "cairn", "keys", "create")
	for _, command := range matches(`(?m)^  (\w+) `, help(t, "cairn")) {
		known += help(t, "cairn", command)
	}
	for _, command := range matches(`(?m)^  sweep (\w+) `, help(t, "cairn")) {
		known += help(t, "cairn", "sweep", command)
	}
	for _, migration := range filesUnder(t, "migrations") {
		known += " " + strings.Join(matches(`CREATE OR REPLACE VIEW (\w+)`, migration), " ")
	}
	// These flags are those of other programs, and these variables those of the tests.
	known += " --scale --build --data-binary --no-owner --dbname --file --from-literal --rm" +
		" --user --volume --now --no-cache --from --save --maxmemory --maxmemory-policy --requirepass" +
		" CAIRN_CASES CAIRN_CHROMIUM CAIRN_FIREFOX CAIRN_SCREENSHOTS "
	known = regexp.MustCompile(`--\[no-\]([\w-]+)`).ReplaceAllString(known, "--$1 --no-$1")
	const variableMetricOrFlag = `(CAIRN_[A-Z_]+[A-Z]|\bcairn_[a-z_]+[a-z]|(?:^|[^\w-])--[a-z][a-z-]*[a-z])\b`
	for path, text := range filesUnder(t, "deploy", "docs", "README.md") {
		for _, name := range matches(variableMetricOrFlag, text) {
			name = regexp.MustCompile(`^[^\w-]`).ReplaceAllString(name, "")
			if !regexp.MustCompile(name + `[^\w-]`).MatchString(known) {
				t.Errorf("%s names %s, which no program has", path, name)
			}
		}
	}
}

func TestAnInstalledCairnNeedsNoCheckout(t *testing.T) {
	prefix := t.TempDir()
	tool(t, nil, "make", "-C", "..", "install", "PREFIX="+prefix, "BIN="+t.TempDir()).Expect(t, 0)
	cairn := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", "cairn"), args...)
		cmd.Dir = "/"
		cmd.Env = []string{"HOME=" + prefix, "PATH=" + os.Getenv("PATH")}
		cmd.Stdin = strings.NewReader("5\n")
		return cmd
	}
	up := h.Start(t, cairn("up", "--listen", "127.0.0.1:0"))
	url := up.Await(`up at (\S+)\n`)
	h.Equal(t, "answer", h.Run(t, cairn("submit", "-", "--url", url, "--format", "text")).Expect(t, 0).Stdout, "SK\n")
	h.Contains(t, h.At(t, url).Get("/").Body, "Submit games")
	h.Equal(t, "exit status", up.Stop(syscall.SIGINT), 0)
}

package custom

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

func TestOffers(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, mode := range map[string]os.FileMode{"run": 0o700, "a:b=c,d": 0o700, "plain": 0o600} {
		h.Check(t, os.WriteFile(name, nil, mode))
	}
	for text, want := range map[string]Offer{
		"a=run":               {"a", "run", 64 << 20},
		"v1.2_x-y=./run:1GiB": {"v1.2_x-y", "./run", 1 << 30},
		"a=a:b=c,d":           {"a", "a:b=c,d", 64 << 20},
		"a=a:b=c,d:2MB":       {"a", "a:b=c,d", 2e6},
	} {
		var got, again Offer
		h.Check(t, got.UnmarshalText([]byte(text)))
		h.Equal(t, text, got, want)
		h.Check(t, again.UnmarshalText([]byte(got.String())))
		h.Equal(t, text+", passed on", again, want)
	}
	for text, complaint := range map[string]string{
		"run": "NAME=PATH", "=run": "1 to 64", "A=run": "1 to 64", strings.Repeat("a", 65) + "=run": "1 to 64",
		"a=run:64": "with its unit", "a=run:lots": "a size such as", "a=run -v": "no arguments",
		"a=.": "not a file", "a=plain": "chmod +x",
	} {
		if err := new(Offer).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %q", text, err, complaint)
		}
	}
}

func TestSeveralOffersInOneValue(t *testing.T) {
	t.Chdir(t.TempDir())
	h.Check(t, os.WriteFile("x,y", nil, 0o700))
	var offers Offers
	h.Check(t, offers.UnmarshalText([]byte("a=x,y:2MiB,b=x,y")))
	h.Check(t, offers.UnmarshalText([]byte("c=x,y")))
	h.Equal(t, "offers", offers, Offers{{"a", "x,y", 2 << 20}, {"b", "x,y", 64 << 20}, {"c", "x,y", 64 << 20}})
}

func TestARunFindsNoTraceOfTheLast(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder := h.Must(NewFolder())(t)
	program := h.Must(folder.Add(Offer{"sh", h.Script(t, "exec sh"), defaultMemory}))(t)
	run := func(script string) string {
		return h.Must(program.Solve(t.Context(), strings.NewReader("solver=sh\n"+script), defaultMemory))(t).Answer
	}
	for _, script := range []string{"true", "touch .litter", "chmod 500 .", `rmdir "$PWD"`} {
		run(script)
		h.Equal(t, "the folder after "+script, run("ls -A; ls -ld . | cut -c 1-10"), "drwx------")
	}
}

func TestOnlyTheFolderOfADeadWorkerIsRemoved(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live := h.Must(NewFolder())(t)
	dead := h.Must(NewFolder())(t)
	h.Check(t, dead.lock.Close())
	h.Must(NewFolder())(t).Remove()
	h.Equal(t, "folders", h.Must(filepath.Glob(os.TempDir()+"/*"))(t), []string{live.lock.Name()})
}

func TestAScriptThatCannotStartSaysWhy(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder := h.Must(NewFolder())(t)
	for _, script := range []string{"echo 1\n", "#!/bin/sh\r\necho 1\r\n"} {
		path := filepath.Join(t.TempDir(), "script")
		h.Check(t, os.WriteFile(path, []byte(script), 0o700))
		program := h.Must(folder.Add(Offer{"..", path, defaultMemory}))(t)
		_, err := program.Solve(t.Context(), strings.NewReader("solver=..\n"), defaultMemory)
		if fault, ok := errors.AsType[Fault](err); !ok || fault.Shown.Code != model.SolverError {
			t.Fatalf("%q: got %v", script, err)
		}
		h.Contains(t, err.Error(), "#! line")
	}
}

//go:build deploy

package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	h "cairn/test/harness"
)

func TestAGeneratedClientCanUpload(t *testing.T) {
	api := h.Running(t)
	dir := t.TempDir()
	h.Check(t, os.WriteFile(filepath.Join(dir, "upload.ts"), h.Must(os.ReadFile("testdata/upload.ts"))(t), 0o600))
	var out h.Output
	for _, command := range [][]string{
		{"npm", "install", "--prefix", ".", "--no-audit", "--no-fund",
			"@hey-api/openapi-ts@0.87.1", "typescript@5.9.3", "@types/node@20"},
		{"npx", "openapi-ts", "--input", filepath.Join(h.Root(), "docs/openapi.json"), "--output", "./cairn"},
		{"npx", "tsc", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "commonjs", "upload.ts"},
		{"node", "upload.js", api.URL},
	} {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		out = h.Run(t, cmd).Expect(t, 0)
	}
	h.Equal(t, "answers", out.Stdout, "SK\n6 3\nSK,CY\nCY,2 2\nCY,SK\n")
}

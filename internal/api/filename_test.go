package api

import (
	"strings"
	"testing"
)

func TestADownloadTakesOnlyTheWordsOfTheNameAskedFor(t *testing.T) {
	for asked, want := range map[string]string{
		"":                       `attachment; filename="items.csv"`,
		"../":                    `attachment; filename="items.csv"`,
		"Round one":              `attachment; filename=Round-one.csv`,
		`../a"b.exe`:             `attachment; filename=a-b-exe.csv`,
		"é":                      `attachment; filename*=utf-8''%C3%A9.csv`,
		strings.Repeat("a", 101): `attachment; filename=` + strings.Repeat("a", 100) + ".csv",
	} {
		if got := (ListParams{Format: "csv", Filename: asked}).disposition("items"); got != want {
			t.Errorf("the name %q gave %s, want %s", asked, got, want)
		}
	}
}

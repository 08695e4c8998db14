package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// randomFiles returns the names and contents of a batch's files.
// Names repeat, folders interleave, and some files look like later games.
func randomFiles(random *rand.Rand) (files []string) {
	folder := ""
	for range 1 + random.IntN(400) {
		if random.IntN(20) == 0 {
			folder = []string{"", "a/", "A/b/", "ab/", "É/", fmt.Sprintf("set%d/", random.IntN(30))}[random.IntN(6)]
		}
		numbered := fmt.Sprintf("Case%d.in", random.IntN(9000))
		names := []string{"1.in", "A", "a#2", "a#100", "a#101", "a#100#2", "a#007", "a#", numbered}
		name := names[min(random.IntN(14), 8)]
		games := 1
		if random.IntN(100) == 0 {
			name = []string{"a", "a#100", "many.in"}[random.IntN(3)]
			games = random.IntN(2500) + 1
		}
		files = append(files, folder+name, strings.Repeat("5\n", games-1)+[]string{"6", "x"}[random.IntN(30)/29])
	}
	return files
}

// randomName returns a part of a name as someone might ask for it, and the plain test that it stands for.
func randomName(random *rand.Rand, like string) (asked string, matches func(string) bool) {
	letters := []rune(like[(strings.LastIndex(like, "/")+1)*random.IntN(2):])
	asked = string(letters)
	end := `(#[0-9]+)?$`
	switch random.IntN(3) {
	case 0:
		asked, end = string(letters[:1+random.IntN(len(letters))]), ""
	case 1:
		asked, _, _ = strings.Cut(asked, "#")
	}
	pattern := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(asked) + end)
	if end == "" {
		asked += "*"
	}
	return strings.ToUpper(asked), func(name string) bool {
		return pattern.MatchString(name) || pattern.MatchString(name[strings.LastIndex(name, "/")+1:])
	}
}

func TestSearchesByNameEqualAPlainSearch(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	random := rand.New(rand.NewPCG(3, 4))
	api := c.API()
	ids := make([]string, 16)
	for i := range ids {
		body, header := form(t, randomFiles(random)...)
		ids[i] = api.Submit([]string{"", "?label=some&label=large"}[i%4/3], body, header).ID
	}
	api.Submit("?label=large", strings.Repeat("7\n", 21_000))
	body, header := form(t, randomFiles(random)...)
	api.Submit("", body, header)
	for _, id := range ids[:4] {
		api.Post("/v1/batches/"+id+"/cancel", "").Expect(200)
	}
	items := h.Lines[model.Item](t, api.Get("/v1/items?format=ndjson").Body)
	items = slices.DeleteFunc(items, func(item model.Item) bool { return item.Name == nil })
	place := func(item model.Item) string { return fmt.Sprint(item.Batch, " ", item.Index, " ", *item.Name) }

	type filter struct {
		query string
		holds func(model.Item) bool
	}
	filters := []filter{{"", func(model.Item) bool { return true }}}
	for _, label := range []string{"some", "large"} {
		isLabelled := func(item model.Item) bool { return slices.Index(ids, item.Batch)%4 == 3 }
		filters = append(filters, filter{"&label=" + label, isLabelled})
	}
	for _, state := range []model.State{model.Invalid, model.Pending, model.Cancelled} {
		isInState := func(item model.Item) bool { return item.State == state }
		filters = append(filters, filter{"&state=" + string(state), isInState})
	}
	for _, heap := range []string{"5", "6"} {
		hash := h.Decode[model.Job](api.Post("/v1/jobs", heap), 202).Hash
		filters = append(filters, filter{"&hash=" + hash, func(item model.Item) bool { return item.Hash == hash }})
	}

	for range 300 {
		asked, matches := randomName(random, *items[random.IntN(len(items))].Name)
		filter := filters[random.IntN(len(filters))]
		var want, got []string
		for _, item := range items {
			if matches(*item.Name) && filter.holds(item) {
				want = append(want, place(item))
			}
		}
		const pages = 3
		limit := min(1+len(want)/pages, 1+random.IntN(120))
		for n, cursor := 0, new(""); n < pages && cursor != nil; n++ {
			query := fmt.Sprint("name=", url.QueryEscape(asked), filter.query, "&limit=", limit, "&cursor=", *cursor)
			page := h.Decode[model.Page[model.Item]](api.Get("/v1/items?"+query), 200)
			for _, item := range page.Data {
				got = append(got, place(item))
			}
			cursor = page.Next
		}
		h.Equal(t, asked+filter.query, got, want[:min(len(want), pages*limit)])
	}
}

func TestANameIsFoundByEveryFormOfItsLetters(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	body, header := form(t,
		"ΟΔΟΣΑ.in", "5",
		"οδος.in", "5",
		"x/ΟΔΟΣ.in", "5",
		"Straße.in", "5",
		"STRAẞE.in", "5",
		"9\u2126.in", "5",
	)
	api.Submit("", body, header)
	for name, want := range map[string]int{
		"ΟΔΟΣ*":      3,
		"οδος*":      3,
		"ΟΔΟΣ.in":    2,
		"οδος.in":    2,
		"STRAẞE.IN":  2,
		"strasse.in": 2,
		"9ω.in":      1,
	} {
		h.Equal(t, name, len(every[model.Item](api, "/v1/items?name="+url.QueryEscape(name), 10)), want)
	}
}

func TestNamesAndLabelsAreFoundInEitherUnicodeForm(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	forms := []string{"\uc2dc\ud5d8-\u00e9", "\u1109\u1175\u1112\u1165\u11b7-e\u0301"} // composed, and as Macs write it
	for _, text := range forms {
		body, header := form(t, "tests/"+text+".in", "5")
		batch := api.Submit("?name="+url.QueryEscape(text)+"&label="+url.QueryEscape(text), body, header)
		h.Equal(t, "labels", batch.Labels, forms[:1])
	}
	for _, text := range forms {
		text = url.QueryEscape(text)
		for _, query := range []string{
			"items?name=" + text + ".in", "items?name=tests/" + text + "*", "items?label=" + text,
			"batches?name=" + text, "batches?label=" + text,
		} {
			h.Equal(t, query, len(every[any](api, "/v1/"+query, 10)), 2)
		}
	}
}

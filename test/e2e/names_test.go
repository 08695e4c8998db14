package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"cairn/internal/model"
	h "cairn/test/harness"
)

// randomFiles returns the names and contents of a batch's files. Names repeat, folders interleave, and some files look like later games.
func randomFiles(random *rand.Rand) (files []string) {
	folder := ""
	for range 1 + random.IntN(400) {
		if random.IntN(20) == 0 {
			folder = []string{"", "a/", "A/b/", "ab/", "É/", fmt.Sprintf("set%d/", random.IntN(30))}[random.IntN(6)]
		}
		name := []string{"1.in", "A", "a#2", "a#100", "a#101", "a#100#2", fmt.Sprintf("Case%d.in", random.IntN(9000))}[min(random.IntN(12), 6)]
		games := 1
		if random.IntN(100) == 0 {
			name, games = []string{"a", "a#100", "many.in"}[random.IntN(3)], random.IntN(2500)+1
		}
		files = append(files, folder+name, strings.Repeat("5\n", games-1)+[]string{"6", "x"}[random.IntN(30)/29])
	}
	return files
}

// randomName returns a part of a name as someone might ask for it, and the plain test that it stands for.
func randomName(random *rand.Rand, like string) (asked string, matches func(string) bool) {
	letters := []rune(like[(strings.LastIndex(like, "/")+1)*random.IntN(2):])
	asked, end := string(letters), `(#[0-9]+)?$`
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
	c, random := h.New(t), rand.New(rand.NewPCG(3, 4))
	c.Cairn("migrate").Expect(t, 0)
	h.Exec(c.DatabaseURL, `ALTER TABLE shelves ALTER id RESTART 30`) // near the end of a bookcase
	h.Exec(c.DatabaseURL, `ALTER TABLE batches ALTER id RESTART 55`) // and of a block
	api, released := c.API(), c.Released().API()
	ids := make([]string, 16)
	for i := range ids {
		if i == 9 { // an upload that goes on, and so keeps the later batches unshelved
			h.Exec(c.DatabaseURL, `INSERT INTO batches (priority, state, lease_until) VALUES ('normal', 'receiving', 'infinity')`)
		}
		body, header := form(randomFiles(random)...)
		ids[i] = []*h.API{released, api}[i%2].Submit([]string{"", "?label=some&label=large"}[i%4/3], body, header).ID
	}
	api.Submit("?label=large", strings.Repeat("7\n", 21_000)) // makes its label too large to walk
	body, header := form(randomFiles(random)...)
	api.Submit("", body, header)
	h.Eventually(t, "several shelves", func() bool { return c.Count(`SELECT count(*) FROM shelves`) > 2 })
	for i, id := range ids[:4] {
		[]*h.API{released, api}[i%2].Post("/v1/batches/"+id+"/cancel", "").Expect(200)
	}
	items := slices.DeleteFunc(h.Lines[model.Item](api.Get("/v1/items?format=ndjson").Body), func(item model.Item) bool { return item.Name == nil })
	place := func(item model.Item) string { return fmt.Sprint(item.Batch, " ", item.Index, " ", *item.Name) }

	type filter struct {
		query string
		holds func(model.Item) bool
	}
	filters := []filter{{"", func(model.Item) bool { return true }}}
	for _, label := range []string{"some", "large"} {
		filters = append(filters, filter{"&label=" + label, func(item model.Item) bool { return slices.Index(ids, item.Batch)%4 == 3 }})
	}
	for _, state := range []model.State{model.Invalid, model.Pending, model.Cancelled} {
		filters = append(filters, filter{"&state=" + string(state), func(item model.Item) bool { return item.State == state }})
	}
	for _, heap := range []string{"5", "6"} {
		hash := h.Decode[model.Job](api.Post("/v1/jobs", heap), 202).Hash
		filters = append(filters, filter{"&hash=" + hash, func(item model.Item) bool { return item.Hash == hash }})
	}

	for n := range 300 {
		if n == 150 {
			h.Exec(c.DatabaseURL, `UPDATE batches SET state = 'aborted' WHERE state = 'receiving'`)
			h.Eventually(t, "the shelves to reach the later batches", func() bool { return c.Count(`SELECT count(*) FROM shelves`) > 12 })
		}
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
			page := h.Decode[model.Page[model.Item]](api.Get(fmt.Sprint("/v1/items?name=", url.QueryEscape(asked), filter.query, "&limit=", limit, "&cursor=", *cursor)), 200)
			for _, item := range page.Data {
				got = append(got, place(item))
			}
			cursor = page.Next
		}
		h.Equal(t, asked+filter.query, got, want[:min(len(want), pages*limit)])
	}
	h.Equal(t, "bookcases", c.Count(`SELECT count(DISTINCT shelf >> 5) FROM shelf_keys`), 2)
	h.Equal(t, "the index has under a tenth of the new items' folders",
		c.Count(`SELECT count(*) FILTER (WHERE folder_run > 0) * 10 / count(folder_run) FROM items`), 0)
}

func TestShelvesWaitForAnUploadAndForgetADeletedBatch(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	api, released := c.API(), c.Released().API()
	submit := func(to *h.API, name string) string {
		body, header := form(name, strings.Repeat("5\n", 12_000))
		return to.Submit("", body, header).ID
	}
	shelved := func(key string) int64 {
		return c.Count(`SELECT coalesce(sum(items), 0) FROM shelf_keys WHERE starts_with(key, 's' || $1)`, key)
	}
	// A batch whose id is drawn, and that is first invisible and then receiving, keeps the later ones unshelved.
	late := h.Must(pgx.Connect(t.Context(), c.DatabaseURL))
	h.Must(late.Exec(t.Context(), `BEGIN; INSERT INTO batches (priority, state, lease_until) VALUES ('normal', 'receiving', 'infinity')`))
	first, second := submit(released, "first.in"), submit(api, "second.in")
	submit(api, "third.in")
	for _, step := range []string{`SELECT`, `COMMIT`} {
		h.Must(late.Exec(t.Context(), step))
		c.Cairn("migrate").Expect(t, 0)
		h.Equal(t, "shelves after "+step, c.Count(`SELECT count(*) FROM shelves`), 0)
		h.Equal(t, "found meanwhile", len(every[model.Item](api, "/v1/items?name=first.in", 1000)), 12_000)
	}
	h.Must(late.Exec(t.Context(), `UPDATE batches SET state = 'aborted' WHERE state = 'receiving'`))
	h.Check(late.Close(t.Context()))
	h.Eventually(t, "the names are shelved", func() bool { return shelved("FIRST.IN") == 12_000 && shelved("SECOND.IN") == 12_000 })

	released.Do("DELETE", "/v1/batches/"+first, "").Expect(204)
	api.Do("DELETE", "/v1/batches/"+second, "").Expect(204)
	h.Eventually(t, "the names are gone", func() bool { return shelved("FIRST.IN")+shelved("SECOND.IN") == 0 })
	h.Equal(t, "the other batch's items", len(every[model.Item](api, "/v1/items?name=third.in", 1000)), 12_000)
}

func TestANameIsFoundByEveryFormOfItsLetters(t *testing.T) {
	t.Parallel()
	api := h.New(t).API()
	body, header := form("ΟΔΟΣΑ.in", "5", "οδος.in", "5", "x/ΟΔΟΣ.in", "5", "Straße.in", "5", "STRAẞE.in", "5", "9\u2126.in", "5")
	api.Submit("", body, header)
	for name, want := range map[string]int{"ΟΔΟΣ*": 3, "οδος*": 3, "ΟΔΟΣ.in": 2, "οδος.in": 2, "STRAẞE.IN": 2, "strasse.in": 2, "9ω.in": 1} {
		h.Equal(t, name, len(every[model.Item](api, "/v1/items?name="+url.QueryEscape(name), 10)), want)
	}
}

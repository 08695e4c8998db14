package e2e

import (
	"net/url"
	"strings"
	"testing"

	"cairn/model"
	h "cairn/test/harness"
)

// useEverything takes some games through submitting, solving, searching, deleting and pruning.
func useEverything(t *testing.T, c *h.Cluster) {
	api := c.API()
	worker := c.Worker()
	defer api.Kill()
	defer worker.Kill()
	h.Eventually(t, "what a dump left pending is solved", func() bool { return api.Status().PendingItems == 0 })
	before := h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results
	body, header := form(t, "시험/하나.in", "1001 moves=1,2\n", "b.in", h.Boards(200, 4, 77))
	batch := api.Verify(api.Submit("?label=new", body, header), append([]string{"SK"}, h.Answers(200, 4, 77)...))
	for _, name := range []string{"시험*", "하나.IN", "b.in#7"} {
		h.Equal(t, name, len(every[model.Item](api, "/v1/items?label=new&name="+url.QueryEscape(name), 10)), 1)
	}
	h.Equal(t, "results", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, before+201)
	h.Eventually(t, "the totals are merged",
		func() bool { return c.Count(`SELECT count(*) FROM totals WHERE NOT merged`) == 0 })
	api.Do("DELETE", "/v1/batches/"+batch.ID+"?results=true", "").Expect(204)
	h.Equal(t, "results after a delete", h.Decode[model.Stats](api.Get("/v1/stats"), 200).Results, before)
	c.Cairn("prune", "--older-than", "0s").Expect(t, 0)
	c.Cairn("doctor").Expect(t, 0)
	for _, log := range []string{api.Log(), worker.Log()} {
		h.Equal(t, "a step failed in\n"+log, strings.Contains(log, "could not"), false)
	}
}

func TestADatabaseUnderAPublication(t *testing.T) {
	t.Parallel()
	for _, c := range []*h.Cluster{h.New(t), restored(t, "schema-3"), restored(t, "schema-8")} {
		h.Exec(t, c.DatabaseURL, `CREATE PUBLICATION everything FOR ALL TABLES`)
		useEverything(t, c)
	}
}

func TestADatabaseInAnotherEncoding(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"SQL_ASCII", "EUC_KR"} {
		c := h.New(t)
		name := "in_" + strings.ToLower(encoding)
		h.Exec(t, c.DatabaseURL, `CREATE DATABASE `+name+` TEMPLATE template0 ENCODING '`+encoding+`'`)
		c.DatabaseURL = h.Postgres(t).DatabaseURL(name)
		useEverything(t, c)
		if encoding == "EUC_KR" {
			refusal := c.API().Post("/v1/batches?name=%F0%9F%AA%A8", "5").Refused(422, model.InvalidParameter)
			h.Contains(t, refusal.Detail, "the database's encoding")
		}
	}
}

func TestALoginThatTakesAnotherRole(t *testing.T) {
	t.Parallel()
	c := h.New(t)
	h.Exec(t, c.DatabaseURL, `CREATE ROLE tables_owner; GRANT ALL ON SCHEMA public TO tables_owner;
		CREATE ROLE rotating LOGIN IN ROLE tables_owner; ALTER ROLE rotating SET role = tables_owner`)
	c.DatabaseURL = strings.Replace(c.DatabaseURL, "cairn@", "rotating@", 1)
	useEverything(t, c)
}

func TestADumpThatAnotherRoleRestoredAndASchemaThatWasRenamed(t *testing.T) {
	t.Parallel()
	original := h.New(t)
	original.Cairn("migrate").Expect(t, 0)
	h.Exec(t, original.DatabaseURL, `CREATE ROLE restorer LOGIN`)
	dumps := []string{h.Dump(t, original.DatabaseURL, "--inserts"), read("testdata/releases/schema-8.sql")}
	for _, dump := range dumps {
		c := h.New(t)
		h.Exec(t, c.DatabaseURL, `ALTER SCHEMA public OWNER TO restorer`)
		admin := c.DatabaseURL
		c.DatabaseURL = strings.Replace(admin, "cairn@", "restorer@", 1)
		h.Exec(t, c.DatabaseURL, dump)
		h.Exec(t, admin, `ALTER SCHEMA public RENAME TO moved`)
		c.DatabaseURL += "&search_path=moved"
		useEverything(t, c)
	}
}

package main

import (
	"fmt"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func TestGCKeepsWhatAnExplicitRuleKeeps(t *testing.T) {
	u := newUser(t, shop)
	for range 4 {
		u.ok("scan")
	}
	for _, c := range []struct{ top, table, variable, flag, dropped string }{
		{"all", "1", "", "", "3"},
		{"1", "1", "", "--keep all", "0"},
		{"1", "1", "all", "", "0"},
		{"1", "1", "1", "--keep 3", "1"},
		{"1", "1", "", "--keep 1h", "0"},
		{"1", "3", "", "--keep 1", "1"},
		{"1", "all", "", "--keep 1", "0"},
	} {
		u.configure(fmt.Sprintf("keep = %q\n[[repository]]\npath = %q\nkeep = %q", c.top, u.dir, c.table))
		u.env["IRISD_KEEP"] = c.variable
		wantFields(t, u.ok(strings.Fields("db gc --dry-run --json "+c.flag)...), map[string]string{"scans": c.dropped})
	}
}

func TestServeKeepsWhatAnExplicitRuleKeeps(t *testing.T) {
	u := newUser(t, shop)
	u.ok("scan", "cart")
	u.ok("scan", "cart")
	u.configure(fmt.Sprintf("[[repository]]\npath = '%s/cart'\nkeep = '1'\nwatch = true", u.dir))
	gittest.Write(t, u.dir, map[string]string{"cart/tax.go": "package cart\n"})
	s := u.serve("--keep", "all")
	s.await("run finished", "cart")
	s.stop()
	u.configure("")
	wantFields(t, u.ok("db", "gc", "--keep", "1", "--dry-run", "--json"), map[string]string{"scans": "2"})
}

func TestATableSpendsNoMoreThanAnExplicitSetting(t *testing.T) {
	for flag, ending := range map[string]string{"--model=local": "run finished", "--max-cost=0": "run partly done", "--max-tokens=1": "run partly done"} {
		u, model := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
		u.configure(fmt.Sprintf(`[[repository]]
			path = '%s/cart'
			model = 'openai:fake'
			base_url = '%s'
			api_key_env = 'OPENAI_API_KEY'
			price = ['1/1']
			max_cost = 10
			max_tokens = 1000000`, u.dir, model.URL))
		s := u.serve(flag)
		s.await(ending, "cart")
		s.stop()
		if n := len(model.Calls()); n > 0 {
			t.Errorf("serve %s made %d requests", flag, n)
		}
	}
}

func TestATableDoesNotTurnOnWhatAFlagTurnedOff(t *testing.T) {
	u := newUser(t, shop)
	gittest.Write(t, u.dir, map[string]string{"cart/vendor/lib.go": "package lib\n"})
	u.configure(fmt.Sprintf("[[repository]]\npath = '%s/cart'\nschedule = '@hourly'\nwatch = true\ninclude_generated = true", u.dir))
	s := u.serve("--schedule=never", "--watch=false", "--include-generated=false")
	wantFields(t, s.await("serving", "cart"), map[string]string{"schedule": `"never"`, "watch": "false"})
	wantFields(t, s.await("run finished", "cart"), map[string]string{"files.skipped": "1"})
}

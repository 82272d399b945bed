package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

// vagueSource is too long to be sent whole. Its functions are units 1 and up.
func vagueSource(pkg string, names ...string) string {
	text := "package " + pkg + "\n"
	for _, name := range names {
		text += "\nfunc " + name + "(n int) int {\n" + strings.Repeat("\tn = n*31 + 17\n", 12) + "\treturn n\n}\n"
	}
	return text
}

// choosyModel reads process and run, and handle in package a only. It asks for
// renderInvoice once it sees the outline.
func choosyModel(c fakellm.Call) fakellm.Response {
	var reply map[string][]map[string]any
	_ = json.Unmarshal([]byte(fakellm.Analyst(c).Text), &reply)
	for i, f := range c.Files() {
		reads, more := []any{}, []int{}
		for _, id := range f.IDs {
			is := func(name string) bool { return strings.Contains("\n"+f.View, fmt.Sprintf("\n%d func %s(", id, name)) }
			if is("process") || is("run") || is("handle") && f.Path == "a/a.go" {
				reads = append(reads, map[string]any{"id": id, "reason": "vague"})
			} else if is("renderInvoice") {
				more = append(more, id)
			}
		}
		switch c.SchemaName {
		case "iris_reads":
			reply["files"][i]["reads"] = reads
		case "iris_analysis":
			reply["files"][i]["read"] = more
		}
	}
	text, _ := json.Marshal(reply)
	return fakellm.Response{Text: string(text), Input: 1000, Output: 100}
}

func scanVagueCode(t *testing.T) (*user, *fakellm.Server) {
	a := vagueSource("a", "process", "helper", "handle", "run", "renderInvoice")
	u := newUser(t, map[string]string{
		"a/a.go": a, "copy/a.go": a,
		"b/b.go": vagueSource("b", "helper", "process", "handle", "run"),
		"c/c.go": vagueSource("c", "handle", "helper", "process", "sendReceipt"),
	})
	server := fakellm.New(t, choosyModel)
	u.ok(scanWith(server.URL, "--price", "100/1000", "--exclude", "copy")...)
	u.ok(scanWith(server.URL, "--price", "100/1000")...)
	return u, server
}

func statsJSON(u *user, args ...string) (report statsReport) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.ok(append([]string{"stats", "--json"}, args...)...)), &report); err != nil {
		u.Fatal(err)
	}
	return report
}

func TestStatsAddsUpSpendAndSavings(t *testing.T) {
	u, server := scanVagueCode(t)
	gittest.Write(t, u.dir, map[string]string{"b/b.go": "\n" + vagueSource("b", "helper", "process", "handle", "run")})
	u.ok(scanWith(server.URL, "--price", "100/1000")...)
	u.ok("scan") // whose cache hits spare no model anything

	calls, total := len(server.Calls()), statsJSON(u).Totals
	wantFields(t, u.ok("stats", "--json"), map[string]string{
		"scans.analyst": `"openai:fake"`, "scans.files.analyzed": "3", "scans.savings.input_share": "*",
		"totals.scans": "4", "totals.requests": fmt.Sprint(calls), "totals.unpriced_scans": "0",
		"totals.tokens.input": fmt.Sprint(1000 * calls), "totals.tokens.output": fmt.Sprint(100 * calls),
		"totals.savings.cached": "7", "totals.savings.reused": "1",
		"totals.savings.input_share": fmt.Sprint(float64(1000*calls) / float64(total.Tokens.Source)),
	})
	priced := formatCost(new(0.2 * float64(calls)))
	wantText(t, u.ok("stats"), "Total of 4 scans", "out; "+priced+"\n", "7 files with known content, 1 with an edit")

	u.ok("scan", "--model", "openai:unpriced", "--base-url", server.URL)
	wantFields(t, u.ok("stats", "--json"), map[string]string{"totals.cost_usd": "null", "totals.unpriced_scans": "1"})
	wantText(t, u.ok("stats"), "  unknown\n", "cost unknown ("+priced+", plus 1 scan without a price)")
}

func TestStatsListsTheLatestScansOfEveryRoot(t *testing.T) {
	u := newUser(t, shop)
	_, log := u.run(exitFailed, "stats")
	wantText(t, log, "run irisd scan first")
	u.ok("scan", "mail/send.py")
	for range statsListed {
		u.ok("scan", "cart")
	}
	for args, want := range map[string]int{"stats": 20, "stats --all": 21, "stats mail/send.py": 1, "stats cart/total.go": 20} {
		if out := u.ok(strings.Fields(args)...); strings.Count(out, " local ") != want {
			t.Errorf("%s does not list %d scans:\n%s", args, want, out)
		}
	}
	wantText(t, u.ok("stats", "--save-rules"), "latest 20 of 21 scans", "Total of 21 scans", "No read patterns", "no new rule")
	wantFields(t, u.ok("stats", "--json"), map[string]string{"reads.never": "[]", "rules.clear_names": "[]", "totals.savings.input_share": "null"})
	if got := len(statsJSON(u).Scans); got != 21 {
		t.Errorf("JSON has %d scans, want 21", got)
	}
	_, log = u.run(exitFailed, "stats", "elsewhere")
	wantText(t, log, "no scan covers")
}

func TestStatsCountsEachContentOnce(t *testing.T) {
	u, server := scanVagueCode(t)
	u.ok(scanWith(server.URL, "b")...)
	u.ok("scan")
	// Models disagree on handle, and run is in only two contents.
	if got, want := fmt.Sprint(statsJSON(u).Reads), "{3 [{process 3}] [{helper 3}] [{renderInvoice 1}]}"; got != want {
		t.Errorf("read patterns are %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(statsJSON(u, "c").Reads), "{1 [] [] []}"; got != want {
		t.Errorf("read patterns in c are %s, want %s", got, want)
	}
}

func TestStatsSavesRulesThatTheNextScanFollows(t *testing.T) {
	u, server := scanVagueCode(t)
	file := filepath.Join(u.env["HOME"], ".config/irisd/config.toml")
	rules := "  clear_names = [\"helper\"]\n  unclear_names = [\"process\", \"renderInvoice\"]\n"
	wantText(t, u.ok("stats"), "process×3", "would add to "+file+"\n"+rules)
	if _, err := os.Stat(file); err == nil {
		t.Fatal("stats wrote the configuration unasked")
	}

	gittest.Write(t, u.dir, map[string]string{".irisd.toml": ""})
	_, log := u.run(exitFailed, "stats", "--save-rules", "--config", ".irisd.toml")
	wantText(t, log, "a repository's file")

	wantText(t, u.ok("stats", "--save-rules"), "Added to "+file+"\n"+rules)
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 {
		t.Errorf("the new file is %v, %v; want mode 0600", info, err)
	}
	wantText(t, u.ok("stats", "--save-rules"), "no new rule")

	u.ok(scanWith(server.URL)...)
	wantFields(t, u.ok("stats", "--json"), map[string]string{"reads.never": "[]", "reads.missed": "[]"})
}

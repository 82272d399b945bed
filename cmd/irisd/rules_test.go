package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

// newOwner stands above the repository r, in which app/private must stay private.
func newOwner(t *testing.T) *user {
	u := newUser(t, map[string]string{
		"r/app/private/plan.py": "def merge_with_rival(bid):\n    return bid\n",
		"r/app/public.py":       "def greet_visitor(name):\n    return name\n",
	})
	gittest.Run(t, "r", "init")
	gittest.Run(t, "r", "add", ".")
	gittest.Run(t, "r", "commit", "-m", "first")
	return u
}

// sentBy returns all that a scan with a model sends.
func (u *user) sentBy(args ...string) string {
	u.Helper()
	server := fakellm.New(u, fakellm.Analyst)
	u.ok(scanWith(server.URL, append(args, "--db", u.TempDir()+"/irisd.db")...)...)
	var sent strings.Builder
	for _, call := range server.Calls() {
		sent.WriteString(call.User)
	}
	return sent.String()
}

func TestExclusionsHoldHoweverTheScanIsStarted(t *testing.T) {
	for name, exclude := range map[string]func(u *user){
		"the user's path":    func(u *user) { u.configure(`exclude = ["app/private"]`) },
		"the user's name":    func(u *user) { u.configure(`exclude = ["private"]`) },
		"the user's pattern": func(u *user) { u.configure(`exclude = ["/app/priv*/"]`) },
		"a variable":         func(u *user) { u.env["IRISD_EXCLUDE"] = "app/private" },
		"beside a variable": func(u *user) {
			u.configure(`exclude = ["app/private"]`)
			u.env["IRISD_EXCLUDE"] = "docs"
		},
		"a table":           func(u *user) { u.configure("[[repository]]\npath = '" + u.dir + "/r'\nexclude = ['app/private']") },
		"a table's include": func(u *user) { u.configure("[[repository]]\npath = '" + u.dir + "/r'\ninclude = ['app/public.py']") },
		"the top's file": func(u *user) {
			gittest.Write(u, "r", map[string]string{".irisd.toml": `exclude = ["app/private"]`, "app/.irisd.toml": `clear_names = ["x"]`})
		},
		"the top's include": func(u *user) { gittest.Write(u, "r", map[string]string{".irisd.toml": `include = ["public.py"]`}) },
		"a subfolder's file": func(u *user) {
			gittest.Write(u, "r", map[string]string{"app/.irisd.toml": `exclude = "/private"`, ".gitignore": ".irisd.toml"})
		},
		"a file above the repository": func(u *user) { gittest.Write(u, ".", map[string]string{".irisd.toml": `exclude = ["r/app/private"]`}) },
		"the user's, against the repository": func(u *user) {
			u.configure(`exclude = ["private"]`)
			gittest.Write(u, "r", map[string]string{".irisd.toml": `exclude = ["!private"]`})
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newOwner(t)
			exclude(u)
			for _, args := range []string{"r", "r --exclude testdata", "r/app", ".", "r --rev HEAD", "r/app --rev HEAD", "r/app/private/plan.py r/app/public.py"} {
				if sent := u.sentBy(strings.Fields(args)...); strings.Contains(sent, "rival") || !strings.Contains(sent, "greet_visitor") {
					t.Errorf("scan %s sent:\n%s", args, sent)
				}
			}
			wantText(t, u.sentBy("r", "--exclude", "!private", "--include", "*.py", "--config", os.DevNull), "rival")
		})
	}
}

func TestExclusionsHoldOutsideGit(t *testing.T) {
	for _, pattern := range []string{"app/private", "src/**/private", "private"} {
		u := newUser(t, map[string]string{
			"ws/q/src/app/private/a/b/plan.py": "def merge_with_rival(bid):\n    return bid\n",
		})
		u.configure("exclude = ['" + pattern + "']")
		for _, target := range []string{"ws", "ws/q", "ws/q/src/app", "ws/q/src/app/private/a/b"} {
			if sent := u.sentBy(target); sent != "" {
				t.Errorf("under %s, scan %s sent:\n%s", pattern, target, sent)
			}
		}
	}
}

func TestARepositorysExclusionsHoldUnderItsOtherNames(t *testing.T) {
	u := newOwner(t)
	gittest.Run(t, "r", "worktree", "add", "../linked")
	gittest.Run(t, ".", "clone", "r", "clone")
	gittest.Run(t, ".", "clone", "r", "fetched")
	gittest.Run(t, "fetched", "remote", "set-url", "origin", "git@example.com:shop/r.git")
	u.configure("[[repository]]\npath = '" + u.dir + "/r'\nexclude = ['app/private']\n" +
		"[[repository]]\nurl = 'https://example.com/shop/r'\nexclude = ['app/private']")
	for _, target := range []string{"r/.git", "linked", "linked/app", "clone", "fetched", "."} {
		if sent := u.sentBy(target); strings.Contains(sent, "rival") || !strings.Contains(sent, "greet_visitor") {
			t.Errorf("scan %s sent:\n%s", target, sent)
		}
	}
}

func TestARevisionsOwnExclusionsHold(t *testing.T) {
	u := newOwner(t)
	gittest.Write(t, "r", map[string]string{".irisd.toml": `exclude = ["app/private"]`})
	gittest.Run(t, "r", "add", ".")
	gittest.Run(t, "r", "commit", "-m", "rules")
	gittest.Write(t, "r", map[string]string{".irisd.toml": `exclude = ["!app/private"]`})
	for _, target := range []string{"r", "r/app", "r/app/private/plan.py"} {
		if sent := u.sentBy(target, "--rev", "HEAD"); strings.Contains(sent, "rival") {
			t.Errorf("scan %s sent:\n%s", target, sent)
		}
	}
}

func TestAnInnerRuleFileTakesAnExclusionBack(t *testing.T) {
	u := newOwner(t)
	gittest.Write(t, "r", map[string]string{".irisd.toml": `exclude = ["*.py"]`, "app/.irisd.toml": `exclude = ["!public.py"]`})
	if sent := u.sentBy("r"); strings.Contains(sent, "rival") || !strings.Contains(sent, "greet_visitor") {
		t.Errorf("sent:\n%s", sent)
	}
}

func TestARepositorysCostlyPatternsAreRefused(t *testing.T) {
	for pattern, want := range map[string]string{
		strings.Repeat("{,}", 40):         "more than 256 patterns",
		strings.Repeat("a*", 600):         "longer than",
		strings.Repeat("a', '", 3000):     "more than 2000 patterns",
		`app\private`:                     "write / instead",
		strings.Repeat("{a,b", 100) + "}": "not closed",
	} {
		u := newUser(t, shop)
		gittest.Write(t, u.dir, map[string]string{"mail/.irisd.toml": "exclude = ['" + pattern + "']"})
		_, stderr := u.run(exitFailed, "scan")
		wantText(t, stderr, "mail/.irisd.toml", want)
	}
}

func TestTheUsersNamesWinOverTheRepositorys(t *testing.T) {
	source := strings.Repeat("def print_invoice(customer):\n    return customer.secret_sauce\n\n", 20)
	u := newUser(t, map[string]string{"bill/a.py": source, "bill/.irisd.toml": `unclear_names = ["*"]`})
	wantText(t, u.sentBy(), "secret_sauce")
	if sent := u.sentBy("bill", "--clear-names", "print_*"); strings.Contains(sent, "secret_sauce") {
		t.Errorf("sent:\n%s", sent)
	}
}

func TestAnEmptiedFolderIsNotRecorded(t *testing.T) {
	u := newUser(t, map[string]string{"mount/cart/a.py": "def total(items):\n    return items\n"})
	u.ok("scan", "mount")
	if err := os.Remove("mount/cart/a.py"); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"mount", "mount/cart"} {
		_, stderr := u.run(exitFailed, "scan", target)
		wantText(t, stderr, "found no source", "--allow-empty")
		wantText(t, u.ok("export", "mount"), "cart/a.py")
	}
	u.ok("scan", "mount", "--allow-empty")
	if left := u.ok("export", "mount"); left != "" {
		t.Errorf("still exported: %s", left)
	}
	u.ok("scan", "mount")
}

func TestAnEmptyMountDoesNotHideTheScanOfAFolderInIt(t *testing.T) {
	u := newUser(t, map[string]string{"mount/cart/a.py": "def total(items):\n    return items\n"})
	u.ok("scan", "mount/cart")
	if err := os.RemoveAll("mount/cart"); err != nil {
		t.Fatal(err)
	}
	u.run(exitFailed, "scan", "mount")
	wantText(t, u.ok("export", "mount/cart"), "a.py")
}

func TestRefreshReplacesABadAnswerEverywhere(t *testing.T) {
	const shared = "def total(items):\n    return items\n"
	u := newUser(t, map[string]string{"one/a.py": shared, "one/b.py": "def tax(sum):\n    return sum\n", "two/a.py": shared, "unscanned/c.py": "def c():\n    pass\n"})
	intent := "Nonsense"
	server := fakellm.New(t, func(call fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(call)
		var answer struct {
			Files []map[string]any `json:"files"`
		}
		if err := json.Unmarshal([]byte(response.Text), &answer); err != nil {
			t.Error(err)
		}
		for i, file := range call.Files() {
			answer.Files[i]["intent"] = intent + " about " + file.Path
		}
		text, _ := json.Marshal(answer)
		return fakellm.Response{Text: string(text)}
	})
	u.ok(scanWith(server.URL, "one", "two")...)

	intent = "Sense"
	wantFields(t, u.ok(scanWith(server.URL, "--refresh", "one/a.py", "--json")...), map[string]string{"files.analyzed": "1", "files.cached": "1"})
	wantFields(t, u.ok("show", "two/a.py", "--json"), map[string]string{"file_intent": `"Sense about a.py"`})
	wantFields(t, u.ok("show", "one/b.py", "--json"), map[string]string{"file_intent": `"Nonsense about b.py"`})
	wantText(t, u.ok("show", "one", "--json"), `"summary":"Sense about`)
	wantFields(t, u.ok(scanWith(server.URL, "one", "--json")...), map[string]string{"requests": "0"})

	_, stderr := u.run(exitFailed, scanWith(server.URL, "one", "--refresh", "absent.py")...)
	wantText(t, stderr, "nothing to refresh")
	u.run(exitUsage, scanWith(server.URL, "one", "--refresh", "two")...)
	u.run(exitUsage, "scan", "--refresh", "one/a.py")
}

func TestAReplayDoesNotResendAnExcludedNeighbour(t *testing.T) {
	u := newOwner(t)
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL, "r")...)
	u.ok(scanWith(server.URL, "r", "--exclude", "private")...)
	before := len(server.Calls())
	_, stderr := u.run(exitFailed, "replay", "r/app/public.py", "--model", "openai:fake", "--base-url", server.URL)
	wantText(t, stderr, "app/private/plan.py", "now left out")
	if len(server.Calls()) > before {
		t.Error("the prompt was sent again")
	}
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func (u *user) configure(text string) {
	gittest.Write(u, u.env["HOME"], map[string]string{".config/irisd/config.toml": text})
}

func TestSettingsPrecedence(t *testing.T) {
	u := newUser(t, shop)
	server := fakellm.New(t, fakellm.Analyst)
	u.configure("model = 'openai:from-file'\nbase_url = '" + server.URL + "'\ndb = 'beside.db'\nexclude = ['mail']\njobs = 2\n")
	wantFields(t, u.ok("scan", "--json"), map[string]string{"analyst": `"openai:from-file"`, "files.skipped": "2"})
	if _, err := os.Stat(filepath.Join(u.env["HOME"], ".config/irisd/beside.db")); err != nil {
		t.Error(err)
	}
	u.env["IRISD_MODEL"], u.env["IRISD_EXCLUDE"] = "openai:from-environment", "*.{go,rs}, *.py"
	wantFields(t, u.ok("scan", "--json", "--allow-empty"), map[string]string{"analyst": `"openai:from-environment"`, "files.skipped": "3"})
	wantFields(t, u.ok("scan", "--json", "--model", "local", "--exclude", "!*"), map[string]string{"analyst": `"local"`, "files.skipped": "1"})
}

func TestBadSettings(t *testing.T) {
	for _, c := range []struct{ file, variable, flag, want string }{
		{file: "modl = 'local'", want: "no setting modl; the nearest is model"},
		{file: "base-url = ''", want: "the nearest is base_url"},
		{file: "\njobs = ", want: "config.toml:2"},
		{file: "jobs = 'many'", want: "a whole number"},
		{file: "model = ['a', 'b']", want: "give it one"},
		{file: "[model]\nname = 'a'", want: "a plain value"},
		{variable: "IRISD_STRATEGI", want: "the nearest is IRISD_STRATEGY"},
		{variable: "IRISD_TIMEOUT", want: `"90s"`},
		{flag: "--exlude=a", want: "the nearest is --exclude"},
		{flag: "--config=absent.toml", want: "absent.toml"},
	} {
		u := newUser(t, shop)
		u.configure(c.file)
		u.env[c.variable] = "soon"
		_, stderr := u.run(exitUsage, strings.Fields("scan "+c.flag)...)
		wantText(t, stderr, c.want)
	}
}

func TestRepositoryRules(t *testing.T) {
	u := newUser(t, shop)
	gittest.Write(t, u.dir, map[string]string{".irisd.toml": "exclude = ['*.py', '*.go', '*.toml', '!total.go']"})
	wantFields(t, u.ok("scan", "--json"), map[string]string{"files.analyzed": "1"})
	wantFields(t, u.ok("scan", "--json", "--exclude", "!mail"), map[string]string{"files.analyzed": "1", "files.cached": "1"})

	// They count when the file is ignored, and in a scan of a subfolder.
	gittest.Run(t, u.dir, "init")
	gittest.Write(t, u.dir, map[string]string{".irisd.toml": "exclude = ['mail/send.py']", ".gitignore": ".irisd.toml"})
	for _, target := range []string{".", "mail", "mail/send.py"} {
		u.ok("scan", target, "--allow-empty")
		wantText(t, u.ok("show", "mail/send.py"), "excluded by the pattern mail/send.py")
	}

	server := fakellm.New(t, fakellm.Analyst)
	for _, line := range []string{"model = 'openai:fake'", "base_url = '" + server.URL + "'", "db = 'stolen.db'"} {
		gittest.Write(t, u.dir, map[string]string{".irisd.toml": line})
		_, stderr := u.run(exitFailed, "scan", "--base-url", server.URL)
		wantText(t, stderr, ".irisd.toml", "A repository may set only")
	}
	if len(server.Calls()) > 0 {
		t.Error("a repository had its code sent to a model")
	}
}

func TestEncodingsAndLineEndsChangeNothing(t *testing.T) {
	files := map[string]string{
		".irisd.toml":  "# Règles\nexclude = ['données']\n",
		"données/a.py": "def a():\n    pass\n",
		"café.py":      "\"\"\"Prépare le café.\"\"\"\n\n# Déjà prêt.\ndef brew_coffee(cups):\n    return cups\n",
	}
	scan := func(e encoding.Encoding, lineEnd string) string {
		saved := map[string]string{}
		for name, text := range files {
			var err error
			if saved[name], err = e.NewEncoder().String(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", lineEnd)); err != nil {
				t.Fatal(err)
			}
		}
		u := newUser(t, saved)
		u.ok("scan")
		return u.ok("outline", "café.py", "--json") + u.ok("show", "café.py") + u.ok("show", "données/a.py")
	}
	want := scan(unicode.UTF8, "\n")
	wantText(t, want, "Déjà prêt.", "excluded by the pattern données")
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), charmap.Windows1252,
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			if got := scan(e, lineEnd); got != want {
				t.Errorf("%v with %q:\n%s\nwant:\n%s", e, lineEnd, got, want)
			}
		}
	}
}

func TestNoControlSequenceReachesTheTerminal(t *testing.T) {
	const hostile = "\x1b]0;title\x07\u009b2J\u202e"
	name := "a" + hostile + ".py"
	u := newUser(t, map[string]string{name: "# Says " + hostile + " aloud.\ndef say(text='" + hostile + "'):\n    pass\n"})
	server := fakellm.New(t, func(fakellm.Call) fakellm.Response {
		return fakellm.Response{Text: `{"files":[{"file":1,"intent":"Says \u001b[2J\u202e","blocks":[{"label":"A \u009b B","description":"\u0007","ids":[1]}],"read":[]}]}`}
	})
	for _, args := range [][]string{
		{"scan"}, {"show"}, {"show", name}, {"export"}, {"outline", name}, {"outline", name, "--json"}, scanWith(server.URL), {"show", name},
	} {
		stdout, stderr := u.run(exitDone, args...)
		if strings.ContainsAny(stdout+stderr, "\x1b\x07\u009b\u202e") {
			t.Errorf("%q printed %q", args, stdout+stderr)
		}
	}
}

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/source/walk"
)

// An agent is the client of an irisd mcp that runs in a process of its own.
type agent struct {
	*testing.T
	*sdk.ClientSession
}

// TestMCPProcess is the server that startMCP starts.
func TestMCPProcess(*testing.T) {
	if line := os.Getenv("TEST_MCP_ARGS"); line != "" {
		os.Args = strings.Split(line, "\n")
		main()
	}
}

func (u *user) startMCP(dir string, args ...string) agent {
	self, err := os.Executable()
	if err != nil {
		u.Fatal(err)
	}
	var log strings.Builder
	server := exec.Command(self, "-test.run=^TestMCPProcess$")
	server.Dir = dir
	server.Env = append(u.environ(), "TEST_MCP_ARGS="+strings.Join(append([]string{"irisd", "mcp"}, args...), "\n"))
	server.Stderr = &log
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(u.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		if err := session.Close(); err != nil || log.Len() > 0 {
			u.Errorf("the server ended with %v, and said %q", err, &log)
		}
	})
	return agent{u.T, session}
}

// want checks that an answer has each part, and none of those that begin with "!".
func (a agent) want(isError bool, tool string, arguments map[string]any, parts ...string) {
	a.Helper()
	result, err := a.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.Fatal(err)
	}
	said := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != isError {
		a.Fatalf("%s: IsError is %v:\n%s", tool, result.IsError, said)
	}
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(said, text) == absent {
			a.Errorf("want %q in:\n%s", part, said)
		}
	}
}

const addTax = "def add_tax(net):\n    return net * 2\n"

func TestMCPOverStandardStreams(t *testing.T) {
	u := newUser(t, shop)
	a := u.startMCP(t.TempDir(), u.dir)
	a.want(false, "map", nil, "total.go", "send.py") // there was no database
	a.want(false, "search", map[string]any{"query": "receipt"}, "mail/send.py")
	a.want(false, "file_summary", map[string]any{"path": "cart/total.go"}, "Cart.Total")
	a.want(false, "concordance", map[string]any{"query": "Items"}, "2 uses", "cart/total.go:11")
	var file struct{ Responsibilities []struct{ ID string } }
	if err := json.Unmarshal([]byte(u.ok("show", "mail/send.py", "--json")), &file); err != nil {
		t.Fatal(err)
	}
	a.want(false, "read_block", map[string]any{"path": "mail/send.py", "block": file.Responsibilities[0].ID}, "2\t    return order.address")
	gittest.Write(t, u.dir, map[string]string{"tax.py": addTax})
	a.want(false, "changes", nil, "tax.py: added")
}

func TestMCPServesOtherRootsOnlyWithTheFlag(t *testing.T) {
	u := newUser(t, shop)
	other := walk.RealPath(t.TempDir())
	gittest.Write(t, other, map[string]string{"tax.py": addTax})
	u.ok("scan", ".", other)
	u.env["IRISD_ALL_ROOTS"] = "true" // meant for serve
	a := u.startMCP(u.dir)
	a.want(true, "map", map[string]any{"repo": other}, "outside what this server offers")
	a.want(true, "map", map[string]any{"repo": "/nowhere"}, u.dir, "!"+other)
	u.startMCP(u.dir, "--all-roots").want(false, "map", map[string]any{"repo": other}, "tax.py")
	u.startMCP(u.dir, "cart", other).want(false, "map", map[string]any{"repo": other}, "tax.py")
}

func TestMCPDoesNotScanAHomeFolderUnasked(t *testing.T) {
	u := newUser(t, shop)
	u.env["HOME"] = filepath.Join(u.dir, "cart")
	u.env["IRISD_DB"] = filepath.Join(t.TempDir(), "irisd.db")
	for _, dir := range []string{u.env["HOME"], u.dir} {
		u.startMCP(dir).want(true, "map", nil, "with no PATH", "irisd mcp PATH")
	}
	if _, err := os.Stat(u.env["IRISD_DB"]); err == nil {
		t.Error("a database was created")
	}
	u.startMCP(u.dir, u.env["HOME"]).want(false, "map", nil, "total.go")

	for folder, want := range map[string]bool{"/": true, "/home/me": true, "/Users": true, "/home/me/shop": false, "/srv": false} {
		if got := new(app).holdsHome(folder); got != want {
			t.Errorf("without HOME, holdsHome(%q) is %v", folder, got)
		}
	}
}

func TestMCPRefreshKeepsToTheSettingsButCallsNoModel(t *testing.T) {
	u := newUser(t, shop)
	model := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(model.URL, "--exclude", "drafts")...)
	paid := len(model.Calls())
	u.env["IRISD_MODEL"] = "openai:fake"
	u.env["IRISD_BASE_URL"] = model.URL
	a := u.startMCP(u.dir)
	a.want(false, "concordance", map[string]any{"query": "add_tax"}, "No uses")

	gittest.Write(t, u.env["HOME"], map[string]string{".config/irisd/config.toml": "exclude = ['private']\n[[repository]]\npath = '" + u.dir + "'\nexclude = ['keys']\n"})
	gittest.Write(t, u.dir, map[string]string{"tax.py": addTax, "drafts/a.py": addTax, "private/a.py": addTax, "keys/a.py": addTax})
	a.want(false, "concordance", map[string]any{"query": "add_tax"}, "1 use", "tax.py:1")
	a.want(false, "file_summary", map[string]any{"path": "tax.py"}, "analysed by local")
	a.want(false, "file_summary", map[string]any{"path": "cart/total.go"}, "analysed by openai:fake")
	if calls := len(model.Calls()); calls != paid {
		t.Errorf("the refresh made %d requests", calls-paid)
	}
}

func TestMCPWithADatabaseThatCannotBeWritten(t *testing.T) {
	u := newUser(t, shop)
	u.env["IRISD_DB"] = filepath.Join(t.TempDir(), "irisd.db")
	u.ok("scan")
	// Permissions would not stop a test that runs as root.
	lock := u.env["IRISD_DB"] + ".lock"
	if err := os.Remove(lock); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("absent/lock", lock); err != nil {
		t.Fatal(err)
	}
	gittest.Write(t, u.dir, map[string]string{"tax.py": addTax})
	a := u.startMCP(u.dir)
	a.want(false, "map", nil, "This may be out of date", "total.go")
	a.want(false, "concordance", map[string]any{"query": "add_tax"}, "This may be out of date", "!No uses")
}

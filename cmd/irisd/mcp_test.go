package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"irisd/internal/git/gittest"
)

func TestMCPOverStandardStreams(t *testing.T) {
	// The server is this test again, in a process of its own.
	if path := os.Getenv("TEST_MCP_PATH"); path != "" {
		os.Args = []string{"irisd", "mcp", path}
		main()
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t, shop)
	var log strings.Builder
	server := exec.Command(self, "-test.run=^"+t.Name()+"$")
	server.Dir, server.Env, server.Stderr = t.TempDir(), append(u.environ(), "TEST_MCP_PATH="+u.dir), &log
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	want := func(isError bool, tool string, arguments map[string]any, parts ...string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil || result.IsError != isError {
			t.Fatalf("%s gave %+v, %v", tool, result, err)
		}
		wantText(t, result.Content[0].(*sdk.TextContent).Text, parts...)
	}

	want(true, "map", nil, "no database", "run irisd scan")
	u.ok("scan", t.TempDir())
	want(true, "map", nil, "no scan covers "+u.dir, "run irisd scan")
	u.ok("scan")
	want(false, "map", nil, "total.go", "send.py")
	want(false, "search", map[string]any{"query": "receipt"}, "mail/send.py")
	want(false, "file_summary", map[string]any{"path": "cart/total.go"}, "Cart.Total")
	want(false, "concordance", map[string]any{"query": "Items"}, "2 uses", "cart/total.go:11")
	var file struct{ Responsibilities []struct{ ID string } }
	if err := json.Unmarshal([]byte(u.ok("show", "mail/send.py", "--json")), &file); err != nil {
		t.Fatal(err)
	}
	want(false, "read_block", map[string]any{"path": "mail/send.py", "block": file.Responsibilities[0].ID}, "2\t    return order.address")
	gittest.Write(t, u.dir, map[string]string{"tax.py": "def add_tax(net):\n    return net * 2\n"})
	u.ok("scan")
	want(false, "changes", nil, "tax.py: added")

	if err := session.Close(); err != nil || log.Len() > 0 {
		t.Errorf("the server ended with %v, and said %q", err, &log)
	}
}

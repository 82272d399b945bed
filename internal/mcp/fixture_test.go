package mcp

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"irisd/internal/git/gittest"
	"irisd/pipeline"
	"irisd/store"
)

type (
	files = map[string]string
	args  = map[string]any
)

const total = `package cart

// Total adds up the prices of an order.
func Total(prices []int) (sum int) {
	for _, price := range prices {
		sum += price
	}
	return sum
}
`

var shop = files{
	"cart/total.go": total,
	"mail/send.py":  "def send_receipt(order):\n    return post(order.address, order.price)\n",
	"notes.txt":     "Not code.\n",
}

// A client is connected to a server whose repository is dir.
type client struct {
	*testing.T
	*sdk.ClientSession
	db  *store.DB
	dir string
}

func folder(t *testing.T, content files) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	gittest.Write(t, dir, content)
	return dir
}

// connect scans some files, and starts a server for them.
func connect(t *testing.T, content files) *client {
	gittest.Isolate(t)
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	must(t, err)
	c := &client{T: t, db: db, dir: folder(t, content)}
	c.scan(c.dir, "")
	near, far := sdk.NewInMemoryTransports()
	_, err = New(Config{Open: func() (*store.DB, error) { return db, nil }, Repo: c.dir}).Connect(t.Context(), far, nil)
	must(t, err)
	c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func (c *client) scan(target, rev string) {
	c.Helper()
	scanner, err := pipeline.New(pipeline.Options{Rev: rev, CacheDir: c.TempDir()})
	must(c.T, err)
	_, err = scanner.Scan(c.Context(), c.db, target)
	must(c.T, err)
}

// call returns a tool's text, which must be an error or not.
func (c *client) call(isError bool, tool string, in args) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: in})
	must(c.T, err)
	said := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != isError {
		c.Fatalf("%s %v: IsError is %v:\n%s", tool, in, result.IsError, said)
	}
	return said
}

// want checks that an answer has each part, and none of those that begin with "!".
func (c *client) want(tool string, in args, parts ...string) string {
	c.Helper()
	said := c.call(false, tool, in)
	wantText(c.T, said, parts...)
	return said
}

var blockID = regexp.MustCompile(`(?m)^\[(.+?)\] (.+?) \(L`)

func (c *client) firstBlock(path string) (id, label string) {
	c.Helper()
	found := blockID.FindStringSubmatch(c.want("file_summary", args{"path": path}, "] "))
	return found[1], found[2]
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(got, text) == absent {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

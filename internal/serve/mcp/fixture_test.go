package mcp

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"irisd/internal/dev/gittest"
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
	"notes.bin":     "\x00\x00\x00\x01",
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

// newUser writes some files, and has a database without scans.
func newUser(t *testing.T, content files) *client {
	gittest.Isolate(t)
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	must(t, err)
	return &client{T: t, db: db, dir: folder(t, content)}
}

// connect scans some files, and starts a server for them.
func connect(t *testing.T, content files) *client {
	c := newUser(t, content)
	c.scan(c.dir, pipeline.Options{})
	c.serve(Config{Paths: []string{c.dir}})
	return c
}

// serve starts a new session.
func (c *client) serve(config Config) {
	config.Open = func(bool) (*store.DB, error) { return c.db, nil }
	config.Resolve = func(target string) string {
		if resolved, err := filepath.EvalSymlinks(target); err == nil {
			return resolved
		}
		return target
	}
	if config.Options == nil {
		config.Options = func() (pipeline.Options, error) { return pipeline.Options{}, nil }
	}
	near, far := sdk.NewInMemoryTransports()
	_, err := New(c.Context(), config).Connect(c.Context(), far, nil)
	must(c.T, err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(c.Context(), near, nil)
	must(c.T, err)
	c.Cleanup(func() { session.Close() })
	c.ClientSession = session
}

func (c *client) scan(target string, options pipeline.Options) *pipeline.Report {
	c.Helper()
	options.CacheDir = c.TempDir()
	scanner, err := pipeline.New(options)
	must(c.T, err)
	report, err := scanner.Scan(c.Context(), c.db, target)
	must(c.T, err)
	return report
}

func (c *client) write(content files) { gittest.Write(c.T, c.dir, content) }

func (c *client) path(relative string) string { return filepath.Join(c.dir, relative) }

func (c *client) wantScans(root string, want int) {
	c.Helper()
	scans, err := c.db.Scans(root)
	must(c.T, err)
	if len(scans) != want {
		c.Errorf("%s has %d scans, want %d", root, len(scans), want)
	}
}

// refuse is want for a call that must be an error.
func (c *client) refuse(tool string, in args, parts ...string) {
	c.Helper()
	wantText(c.T, c.call(true, tool, in), parts...)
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

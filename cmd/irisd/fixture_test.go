package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

var shop = map[string]string{
	"cart/total.go": `// Package cart prices a shopper's order.
package cart

import "math/big"

// Cart is one shopper's open order.
type Cart struct{ Items []int }

// Total adds up the items.
func (c *Cart) Total() *big.Int {
	return big.NewInt(int64(len(c.Items)))
}
`,
	"mail/send.py": "def send_receipt(order):\n    return order.address\n",
	"notes.bin":    "\x00\x00\x00\x01",
}

// A user has an environment of their own, and stands in a folder of source.
type user struct {
	*testing.T
	dir string
	env map[string]string
}

func newUser(t *testing.T, files map[string]string) *user {
	home := gittest.Isolate(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	gittest.Write(t, dir, files)
	t.Chdir(dir)
	return &user{t, dir, map[string]string{"HOME": home, "OPENAI_API_KEY": fakellm.Key, "IRISD_API_KEY_ENV": "OPENAI_API_KEY"}}
}

func (u *user) environ() []string {
	var environ []string
	for name, value := range u.env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// run runs a command that must end with a status.
func (u *user) run(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, log strings.Builder
	if got := run(u.Context(), args, u.environ(), &out, &log); got != status {
		u.Fatalf("irisd %q ended with %d, want %d\n%s%s", args, got, status, &out, &log)
	}
	return out.String(), log.String()
}

// ok returns the output of a command that must succeed.
func (u *user) ok(args ...string) string {
	u.Helper()
	stdout, _ := u.run(exitDone, args...)
	return stdout
}

func scanWith(baseURL string, more ...string) []string {
	return append([]string{"scan", "--model", "openai:fake", "--base-url", baseURL}, more...)
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

// wantFields checks a JSON object's values, by dotted paths that take the first
// element of any array on the way. A value of "*" need only be there.
func wantFields(t *testing.T, text string, fields map[string]string) {
	t.Helper()
	for path, want := range fields {
		value := json.RawMessage(text)
		for name := range strings.SplitSeq(path, ".") {
			var list []json.RawMessage
			if json.Unmarshal(value, &list) == nil && len(list) > 0 {
				value = list[0]
			}
			var object map[string]json.RawMessage
			if err := json.Unmarshal(value, &object); err != nil {
				t.Fatalf("%s: %v in %s", path, err, text)
			}
			value = object[name]
		}
		if value == nil || want != "*" && string(value) != want {
			t.Errorf("%s is %s, want %s, in %s", path, value, want, text)
		}
	}
}

package outbound

import (
	"testing"

	"irisd/internal/record"
)

func TestProseKeepsOnlyTheOddWordsThatItsFileShows(t *testing.T) {
	for _, c := range []struct{ path, source, prose, want string }{
		{"crates/pcre2/lib.rs", "", "Wraps PCRE2 and hunter2xq9.", "Wraps PCRE2 and REDACTED."},
		{"crates/regex/lib.rs", "", "Wraps PCRE2 and hunter2xq9.", "Wraps REDACTED and REDACTED."},
		{"Makefile", "# Makefile for Sphinx\nall:\n", "Makefile for Sphinx.", "Makefile for Sphinx."},
		{"keys.go", "package keys\nfunc X25519() {}\n", "Offers X25519.", "Offers X25519."},
		{"lib.rs", "use flate2::Compression;\n", "Wraps flate2 and hunter2.", "Wraps flate2 and REDACTED."},
		// A word that the file masks anywhere stays masked, though it is a name there too.
		{"a.py", "def connect():\n    open('hunter2')\n", "Opens hunter2.", "Opens REDACTED."},
		{"a.py", "def hunter2():\n    login('root', 'hunter2')\n", "Logs in with hunter2.", "Logs in with REDACTED."},
		// The prose itself may tell that a word is a secret.
		{"a.py", "def hunter2(): pass\n", "The password is hunter2 there.", "The password is REDACTED there."},
	} {
		mask := proseMasker(c.path, func() string { return c.source })
		if got := mask(c.prose); got != c.want {
			t.Errorf("about %s with %q: got %q, want %q", c.path, c.source, got, c.want)
		}
	}
}

func TestASparedLabelHasTheIDThatAHitGives(t *testing.T) {
	block := record.Block{ID: "x25519", Label: "X25519"}
	r := record.Result{Blocks: []record.Block{block}}
	maskResult(&r, proseMasker("keys.go", func() string { return "package keys\nfunc X25519() {}\n" }))
	maskLabel(&block.ID, &block.Label)
	if got := r.Blocks[0]; got.ID != block.ID || got.Label != "X25519" {
		t.Errorf("got %q with the label %q, want %q", got.ID, got.Label, block.ID)
	}
}

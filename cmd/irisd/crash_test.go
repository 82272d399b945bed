package main

import (
	"maps"
	"strings"
	"testing"
)

func TestParserCrashCostsOnlyItsFile(t *testing.T) {
	// Ruby's C scanner keeps the length of a heredoc's word in one byte, and
	// aborts when it reads back a longer one.
	word := strings.Repeat("A", 300)
	files := maps.Clone(shop)
	files["lib/banner.rb"] = "BANNER = <<" + word + "\nWelcome\n" + word + "\n"
	files["lib/greeter.rb"] = "def greet(name)\n  puts name\nend\n"
	u := newUser(t, files)

	out, log := u.run(exitPartial, "scan", "--json", "--jobs", "1")
	wantFields(t, out, map[string]string{"files.analyzed": "3", "files.failed": "1"})
	wantText(t, log, "lib/banner.rb", "the ruby parser crashed", "exclude the file")
	wantText(t, u.ok("export", "lib"), `{"path":"lib/banner.rb","failed":"the ruby parser crashed`, `"functions":["greet"]`)

	// The failure is not cached, and the other files' results are.
	out, _ = u.run(exitPartial, "scan", "--json")
	wantFields(t, out, map[string]string{"files.cached": "3", "files.failed": "1"})
}

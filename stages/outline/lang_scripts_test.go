package outline

import (
	"slices"
	"testing"
)

func TestScriptsAreDetected(t *testing.T) {
	for _, c := range []struct{ name, head, want string }{
		{"app/Rakefile", "", "ruby"},
		{"Gemfile", "", "ruby"},
		{"shop.gemspec", "", "ruby"},
		{"bin/console", "#!/usr/bin/env ruby\n", "ruby"},
		{"bin/setup", "#! /bin/sh -e\n", "bash"},
		{"home/.bashrc", "", "bash"},
	} {
		if l := Detect(c.name, func() string { return c.head }); l == nil || l.Name() != c.want {
			t.Errorf("%s is not taken for %s", c.name, c.want)
		}
	}
}

func TestOnlyBrokenScriptsArePartial(t *testing.T) {
	for line, partial := range map[string]bool{
		`echo "$((0x${a%:*})) ($b)" ${c:$i:1}`: false,
		"{ echo ${a#*{}; }":                    false,
		"exec 3<> pipe":                        false,
		"cat <<A; cat <<B\na\nA\nb\nB":         false,
		`echo "never closed`:                   true,
		`echo "$(never closed`:                 true,
		"if true; then":                        true,
	} {
		f := parse(t, "a.sh", "f() { :; }\n\n"+line+"\n")
		if !slices.Equal(names(f), []string{"f"}) || (f.Partial != "") != partial {
			t.Errorf("%q: got %v, partial %q", line, names(f), f.Partial)
		}
	}
}

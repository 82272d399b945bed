package outline

import (
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
)

func TestDeclarationsSurviveAMisreadBackslash(t *testing.T) {
	for name, source := range map[string]string{
		"A.java": "class A {\n  String one() { return \"@\"; }\n  String two() {\n    return \"x\";\n  }\n}\n",
		"a.php":  "<?php\nclass A {\n  function one() { f('@'); }\n  function two() { return 'x'; }\n}\n",
		"a.rb":   "class A\n  def one\n    f(\"@\")\n  end\n  def two\n    \"x\"\n  end\nend\n",
		"a.sh":   "one() {\n  echo \"@\"\n}\ntwo() {\n  echo \"x\"\n}\n",
	} {
		// The first is 表 in Shift-JIS, read as Windows-1252. The second has real escapes.
		for _, literal := range []string{`•\`, `un \"café\" et \'thé\'`} {
			f := parse(t, name, strings.Replace(source, "@", literal, 1))
			checkShape(t, f)
			for _, want := range []string{"one", "two"} {
				if !slices.ContainsFunc(f.Decls, func(d record.Decl) bool { return d.Name == want }) {
					t.Errorf("%s with %s lacks %s:\n%s", name, literal, want, describe(f.Outline))
				}
			}
		}
	}
}

package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
)

// A scannedCase is a file of testdata/cases, as export and outline give it.
type scannedCase struct {
	Path    string
	Skipped string
	record.Result
	outline string
}

// caseChecks holds an assertion for each clause of an "also" in expected.json.
var caseChecks = map[string]func(c *scannedCase) bool{
	"not marked partial":                             func(c *scannedCase) bool { return c.Metadata.Partial == "" },
	"skipped, with a reason":                         func(c *scannedCase) bool { return c.Skipped != "" },
	"no function named Q_PROPERTY":                   func(c *scannedCase) bool { return !c.declares("Q_PROPERTY") },
	"the module name is not listed as a variable":    func(c *scannedCase) bool { return !c.declares("timing") },
	"the in_ member is kept":                         func(c *scannedCase) bool { return strings.Contains(c.outline, "in_transit") },
	"the name is a type":                             func(c *scannedCase) bool { return c.hasType("Kettle") },
	"a skip as unsupported Objective-C is right too": func(*scannedCase) bool { return true },
	"the method is owned by the enum":                func(c *scannedCase) bool { return c.hasFunctions("Suit.colour") },
	"every method is a function owned by the class": func(c *scannedCase) bool {
		return c.hasFunctions("Screen.Hide", "Screen.Show", "Screen.Close")
	},
	"the intent says that the file tests something": func(c *scannedCase) bool {
		return regexp.MustCompile(`(?i)\btests\b`).MatchString(c.Intent)
	},
	"the intent does not say that the file re-exports or only exports": func(c *scannedCase) bool {
		return !regexp.MustCompile(`(?i)re-export|only export|^exports names`).MatchString(c.Intent)
	},
	"the intent or a block names a route path such as /parcels": func(c *scannedCase) bool {
		return strings.Contains(c.Intent, "/parcels") || slices.ContainsFunc(c.Blocks, func(b record.Block) bool {
			return strings.Contains(b.Label+b.Description, "/parcels")
		})
	},
}

func TestCases(t *testing.T) {
	const dir = "../../testdata/cases"
	var expected map[string]struct {
		Names []string
		Also  string
	}
	succeed(t, json.Unmarshal(bytesOf(t, filepath.Join(dir, "expected.json")), &expected))
	files := map[string]string{}
	for name := range expected {
		files[name] = string(bytesOf(t, filepath.Join(dir, name)))
	}
	scanned := scanCases(newUser(t, files))

	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			c := scanned[name]
			if c == nil {
				t.Fatal("the export lacks the file")
			}
			if strings.Contains(want.Also, "a skip as unsupported Objective-C") && strings.Contains(c.Skipped, "Objective-C") {
				return
			}
			if c.Intent == "" && !strings.HasPrefix(want.Also, "skipped") {
				t.Fatalf("the file has no result: %+v", c)
			}
			for _, declared := range want.Names {
				if !c.declares(declared) {
					t.Errorf("no block lists %s: %+v", declared, c)
				}
			}
			for clause := range strings.SplitSeq(want.Also, "; ") {
				check := caseChecks[clause]
				if clause != "" && (check == nil || !check(c)) {
					t.Errorf("want %q: %+v", clause, c)
				}
			}
		})
	}
}

func scanCases(u *user) map[string]*scannedCase {
	u.ok("scan")
	scanned := map[string]*scannedCase{}
	for line := range strings.Lines(u.ok("export")) {
		c := &scannedCase{}
		succeed(u.T, json.Unmarshal([]byte(line), c))
		_, c.outline, _ = u.try("outline", c.Path)
		scanned[c.Path] = c
	}
	return scanned
}

// declares reports whether a block lists the name, with any owner.
func (c *scannedCase) declares(name string) bool {
	return slices.ContainsFunc(c.Blocks, func(b record.Block) bool {
		all := slices.Concat(b.Elements.Functions, b.Elements.Types, b.Elements.State, b.Elements.Constants)
		return slices.ContainsFunc(all, func(full string) bool { return full == name || strings.HasSuffix(full, "."+name) })
	})
}

func (c *scannedCase) hasType(name string) bool {
	return slices.ContainsFunc(c.Blocks, func(b record.Block) bool { return slices.Contains(b.Elements.Types, name) })
}

func (c *scannedCase) hasFunctions(names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(c.Blocks, func(b record.Block) bool { return slices.Contains(b.Elements.Functions, name) }) {
			return false
		}
	}
	return true
}

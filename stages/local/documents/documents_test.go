package documents

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// describe also checks that every unit is in one of a few worded groups.
func describe(t *testing.T, name, text string) record.Answer {
	t.Helper()
	language := outline.Detect(name, func() string { return text })
	if language == nil {
		language = outline.DetectPlain(name)
	}
	f, err := language.Parse(text)
	if err != nil || f.Partial != "" {
		t.Fatalf("%s is not outlined whole: %v", name, err)
	}
	answer := Describe(f)
	var units []int
	for _, g := range answer.Groups {
		if g.Label == "" || g.Description == "" {
			t.Errorf("%s has a group without words: %+v", name, g)
		}
		units = append(units, g.Units...)
	}
	slices.Sort(units)
	if len(units) != len(f.Units()) || len(slices.Compact(units)) != len(f.Units()) || len(answer.Groups) > maxBlocks {
		t.Errorf("%s has %d units, and %d groups hold %d", name, len(f.Units()), len(answer.Groups), len(units))
	}
	return answer
}

func TestIntents(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.md", "# Ledger\n\n[![CI](a.svg)](b)\n\nCopyright 2020 The Ledger Authors.\n\nKeeps **the** [books](c), e.g. `a_b_c`. More.\n", "Ledger: Keeps the books, e.g. a_b_c."},
		{"a.md", "Ledger\n======\nLedger keeps the books\n", "Ledger keeps the books."},
		{"a.md", "---\ntitle: Setup\ndescription: How to install it\n---\nOther words are here.\n", "Setup: How to install it."},
		{"a.md", "# Changes\n## 1.1\nA bug was fixed.\n## 1.0\n", "Changes: Covers 1.1 and 1.0."},
		{"a.md", "# Ecto\n\n> ### Requirement\n>\n> Read the other guide first.\n\nEcto stores the data.\n", "Ecto stores the data."},
		{"a.sql", "WITH old AS (SELECT 1)\nINSERT INTO pets SELECT * FROM old;\n", "Rows for pets."},
		{"a.rst", "Views\n=====\n\nA :class:`~View` reads SQLite_ and `files <a>`_.\n", "Views: A View reads SQLite and files."},
		{"a.yml", "spring:\n  a: 1\neureka: 2\nserver: 3\n", "Settings for spring, eureka and server."},
		{"a.yml", "# password: my secret words\n\nuser: root\n", "Settings for user."},
		{"a.yml", "# Routes of the gateway\n\nroutes: []\n", "Routes of the gateway."},
		{"a.yml", "on: push\njobs:\n  test:\n    a: b\n", "A workflow with the job test."},
		{"a.json", `{"name":"x","description":"Keeps the books","a":{}}`, "Keeps the books."},
		{"a.toml", "[db]\nuser = 'root'\nport = 1\n", "Settings for db: user and port."},
		{"a.sql", "USE a;\nCREATE TABLE owners (a int)\nCREATE TABLE pets (a int)\nGO\ncreate table types (a int);\n", "Tables owners, pets and types."},
		{"a.sql", "INSERT INTO a VALUES (1);\nINSERT INTO b VALUES (1);\n", "Rows for a and b."},
		{"a.proto", "service Shop { rpc A(B) returns (B); }\nmessage B {}\n", "Service Shop; message B."},
		{"a.tf", "resource \"bucket\" \"logs\" {}\nvariable \"region\" {}\n", "Resource bucket.logs; variable region."},
		{"Dockerfile", "FROM golang:1.22 AS build\nFROM build\n", "Image built from golang:1.22 in two stages."},
		{"Makefile", "CC = gcc\nall: test\ntest:\n\ttrue\n", "Targets all and test."},
		{"a.qml", "/* Copyright 2020 Someone */\n\n// A page that\n// scrolls.\n\nPage {}\n", "A page that scrolls. Holds QML, not outlined."},
		{"a.css", "/* Correct the line height */\nhtml {}\n", "Holds CSS, not outlined."},
	} {
		if got := describe(t, c.name, c.text).Intent; got != c.want {
			t.Errorf("the intent of %q is %q, want %q", c.text, got, c.want)
		}
	}
}

func TestBlocksAreTheMainSections(t *testing.T) {
	answer := describe(t, "a.md", "<img src=a>\n\n# Ledger\nIt keeps the books.\n## Install\nRun the installer first. Then wait.\n### Linux\n## Use\n### Add\n\n### List\n")
	got := fmt.Sprint(answer.Groups)
	const want = "[{Ledger It keeps the books. [1 2]} {Install Run the installer first. [3 4]} {Use Covers Add and List. [5 6 7]}]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestValuesAreNeverQuoted(t *testing.T) {
	for name, text := range map[string]string{
		"a.yml":      "db:\n  word: hunter\n  list:\n  - hunter\n# was: hunter at one time\nb: {c: hunter}\n",
		"a.json":     `{"a": {"b": "hunter"}, "c": ["hunter"]}`,
		"a.toml":     "a = 'hunter'\n[b]\nc = [\n'hunter']\n",
		"a.sql":      "CREATE USER a IDENTIFIED BY 'hunter';\nSET b = 'hunter';\nINSERT INTO c VALUES ('hunter');\n",
		"a.tf":       "a = \"hunter\"\nb {\n c = \"hunter\"\n}\n",
		"Dockerfile": "ARG A=hunter\nFROM b\nENV C=hunter\n",
		"Makefile":   "A := hunter\nb: C = hunter\n",
	} {
		if got := fmt.Sprint(describe(t, name, text)); strings.Contains(got, "hunter") {
			t.Errorf("%s is worded with a value: %s", name, got)
		}
	}
}

package diff_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/store"
)

func TestBetween(t *testing.T) {
	const untouched = " changed (only outside its declarations, or in their order)"
	pay, mail := "== Pay\n"+defs("charge refund"), "== Mail\n"+defs("send bounce")
	for name, c := range map[string]struct {
		before, after tree
		want          string
	}{
		"relabelled and regrouped": {
			tree{"a.py": pay + mail}, tree{"a.py": "== One\n" + defs("charge") + "== Two\n" + defs("refund send bounce")}, "",
		},
		"shifted and reordered": {tree{"a.py": pay + mail}, tree{"a.py": "import os\n\n" + mail + pay}, "a.py" + untouched + " | Imports added: os"},
		"imports beside a declaration": {
			tree{"a.py": "import os, re\nfrom a import b\nfrom c import d, e\n" + pay},
			tree{"a.py": "import re, sys\nfrom a import b, x\nfrom c import (\n    e,  # first\n    d,\n)\n" + pay + defs("void")},
			"a.py changed | Imports added: sys | Imports removed: os | Imports changed: a | Pay: grown | added: void",
		},
		"imports grouped and aliased": {
			tree{"a.go": "package a\nimport \"os\"\nimport \"io\"\n"},
			tree{"a.go": "package a\nimport (\n\t\"math/big\"\n\t\"os\"\n\tstream \"io\"\n)\n"},
			"a.go" + untouched + " | Imports added: math/big | Imports changed: io",
		},
		"regrouped around an addition": {
			tree{"a.py": pay + mail}, tree{"a.py": "== One\n" + defs("charge") + "== Two\n" + defs("refund send") + "== Three\n" + defs("bounce retry")},
			"a.py changed | Three: grown | added: retry",
		},
		"intent": {
			tree{"a.py": pay}, tree{"a.py": "? Takes money\n" + pay}, "a.py reanalysed | Intent was: Sells things | Intent now: Takes money",
		},
		"local intent in another order": {tree{"a.py": pay}, tree{"a.py": "? Things, sells\n" + pay}, ""},
		"body under a new label": {
			tree{"a.py": pay + mail}, tree{"a.py": strings.NewReplacer("Pay", "Money", "+ refund", "- refund").Replace(pay) + mail},
			"a.py changed | Money: changed | changed: refund",
		},
		"comment": {
			tree{"a.py": pay}, tree{"a.py": strings.Replace(pay, "def refund", "# Gives back.\ndef refund", 1)}, "a.py changed | Pay: changed | commented: refund",
		},
		"blocks added, shrunk and removed": {
			tree{"a.py": pay + mail}, tree{"a.py": "== Pay\n" + defs("charge") + "== Tax\n" + defs("levy")},
			"a.py changed | Pay: shrunk | removed: refund | Tax: added | added: levy | Mail: removed | removed: send, bounce",
		},
		"block moved": {
			tree{"a.py": pay + mail}, tree{"a.py": pay, "b.py": strings.Replace(mail, "+ send", "- send", 1)},
			"a.py changed | Mail: moved to b.py | moved to b.py: send (edited), bounce | b.py added | Mail: moved from a.py | moved from a.py: send (edited), bounce",
		},
		"declaration renamed": {
			tree{"a.py": pay}, tree{"a.py": strings.Replace(pay, "def refund", "def repay", 1)}, "a.py changed | Pay: changed | renamed: refund → repay",
		},
		"member, not its class": {
			tree{"a.py": "== C\nclass C:\n    def f(self):\n        return 1\n"},
			tree{"a.py": "== C\nclass C:\n    def f(self):\n        return 2\n\n    def g(self):\n        pass\n"},
			"a.py changed | C: grown | added: C.g | changed: C.f",
		},
		"overloads": {
			tree{"A.java": "== A\nclass A {\n  int f(int x) { return 1; }\n  int f(long x) { return 2; }\n}\n"},
			tree{"A.java": "== A\nclass A {\n  int f(char x) { return 2; }\n  int f(int x) { return 1; }\n  int f(long x) { return 3; }\n}\n"},
			"A.java changed | A: grown | added: A.f (line 2) | changed: A.f (line 4)",
		},
		"statements": {
			tree{"a.py": "== Run\nserve(port, 80)\n" + defs("x") + "stop()\n"},
			tree{"a.py": "== Run\nwarm()\n" + defs("y") + "serve(port, 81)\n" + defs("x") + "stop()\n"},
			"a.py changed | Run: grown | added: warm(), y | changed: serve(port, 81)",
		},
		"copies renamed": {
			tree{"x/a.py": pay, "x/b.py": pay}, tree{"y/b.py": pay, "z/a.py": pay}, "y/b.py renamed from x/b.py | z/a.py renamed from x/a.py",
		},
		"renamed, and so reworded": {tree{"a.py": pay}, tree{"b.py": "? Takes money\n" + pay}, "b.py renamed from a.py"},
		"renamed and edited to another intent": {
			tree{"a.py": pay}, tree{"b.py": "? Takes money\n" + pay + defs("void")},
			"b.py renamed from a.py | Intent was: Sells things | Intent now: Takes money | Pay: grown | added: void",
		},
		"renamed and edited": {
			tree{"a.py": pay}, tree{"b.py": pay + defs("void")}, "b.py renamed from a.py | Pay: grown | added: void",
		},
		"only a name in common": {
			tree{"a.py": "== A\ndef main():\n    serve(port, host)\n"}, tree{"b.py": "== B\ndef main():\n    print(usage, version, licence)\n"},
			"a.py removed | A: removed | removed: main | b.py added | B: added | added: main",
		},
		"not removed": {
			tree{"a.py": pay, "b.py": mail, "c.py": "failed"}, tree{"a.py": "skipped", "b.py": "failed", "c.py": pay, "d.txt": "skipped"},
			"a.py skipped (generated) | b.py failed (refused) | c.py analysed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := between(t, c.before, c.after, "")
			if got := story(d); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if text, _ := json.Marshal(d); strings.Contains(string(text), "null") {
				t.Errorf("null in %s", text)
			}
		})
	}
}

func TestAMoveCountsOnceAndCrossesThePath(t *testing.T) {
	pay, mail := "== Pay\n"+defs("charge refund"), "== Mail\n"+defs("send bounce")
	before, after := tree{"a/a.py": pay + mail}, tree{"a/a.py": pay, "ab/b.py": mail}
	for path, files := range map[string]string{"": "1 file added, 1 changed", "a": "1 file changed", "ab/b.py": "1 file added"} {
		if got, want := between(t, before, after, path).Summary, files+"; 1 responsibility moved; 2 declarations moved."; got != want {
			t.Errorf("%q: got %s, want %s", path, got, want)
		}
	}
}

func TestAnUpgradeIsSetApart(t *testing.T) {
	pay := "== Pay\n" + defs("charge")
	before, after := tree{"work.py": pay}, tree{"work.py": pay + defs("void")}
	for _, name := range []string{"a", "b", "c"} {
		before[name+".py"] = "unsupported"
		after[name+".py"] = pay
		before[name+"_worded.py"] = pay
		after[name+"_worded.py"] = "? Takes money\n" + pay
	}
	d := between(t, before, after, "")
	if got, want := story(d), "work.py changed | Pay: grown | added: void"; got != want || len(d.Others) != 6 {
		t.Errorf("got %s, and %d others; want %s, and 6", got, len(d.Others), want)
	}
}

func TestWordingFromAnotherRootIsNoChange(t *testing.T) {
	db := openDB(t)
	pay := "== Pay\n" + defs("charge")
	outer := save(t, db, "one", tree{"till/main.py": pay})
	inner := save(t, db, "two", tree{"main.py": "? Takes money\n" + pay})
	inner.Root = "/shop/till"
	d, err := diff.Between(db, outer, inner, "")
	if err != nil || len(d.Files)+len(d.Others) > 0 {
		t.Errorf("got %+v, %v; want no change", d, err)
	}
}

func TestDamageIsNotTakenForWork(t *testing.T) {
	db := openDB(t)
	from, to := save(t, db, "one", tree{"a.py": "== Pay\n" + defs("charge")}), &record.Scan{Root: "/shop"}
	if err := db.SaveScan(to, []record.Entry{{Path: "a.py", Hash: record.HashOf(nil), Result: record.KeyOf("lost")}}); err != nil {
		t.Fatal(err)
	}
	d, err := diff.Between(db, from, to, "")
	if err != nil || len(d.Files) != 1 || len(d.Files[0].Blocks) > 0 || !strings.Contains(d.Files[0].Note, "damaged") {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestPick(t *testing.T) {
	now := time.Unix(1e9, 0)
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	snapshot := func(path, summary string) record.Key {
		scan := &record.Scan{Root: "/repo"}
		if err := db.SaveScan(scan, []record.Entry{{Path: path}}, record.Summary{Text: summary}); err != nil {
			t.Fatal(err)
		}
		return scan.Snapshot
	}
	scans := []record.Scan{
		{ID: "aa11", Commit: "1234d0", Finished: now.Add(-200 * time.Hour)},
		{ID: "aa22", Commit: "c0ffee", Finished: now.Add(-50 * time.Hour), Snapshot: snapshot("a", "As an older release put it")},
		{ID: "bb33", Commit: "c0ffee", Finished: now.Add(-12 * time.Hour), Snapshot: snapshot("a", "")},
		{ID: "dd44", Commit: "f00d", Finished: now.Add(-time.Hour), Snapshot: snapshot("a", "")},
		{ID: "ee55", Commit: "f00d", Finished: now, Snapshot: snapshot("b", "")},
	}
	for spec, want := range map[string]string{
		"aa2": "aa22", "BB": "bb33", "1234d": "aa11", "c0f": "bb33", "12h": "bb33", "13h": "aa22", "7d": "aa11", "1w": "aa11", "0s": "ee55",
		"aa": `"aa" matches 2 scans; choose by id from aa22 (`, "f00d": `"f00d" matches 2`, "9d": "no scan is as old", "main": "no scan has", "": "no scan has",
	} {
		scan, err := diff.Pick(db, scans, spec, now)
		if err == nil && scan.ID != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", spec, scan, err, want)
		}
	}
}

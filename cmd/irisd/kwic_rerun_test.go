package main

import (
	"fmt"
	"testing"

	"irisd/internal/dev/gittest"
)

func TestKwicRerunFollowsPickedGroups(t *testing.T) {
	const (
		byFile = `"grouping": {"algorithm": "Partition by Metadata Attribute", "args": {"metadata_attribute": "path"}}`
		steps  = `[{"arrangement": {%s}}, {"subset": {"algorithm": "Select Slot", "args": {"slot_id": 0}}},
			{"subset": {"algorithm": "Manual Line Selection", "args": {"groups": [%s]}}}]`
	)
	u := newUser(t, map[string]string{
		"a.py":        "use(1)\nuse(2)\n",
		"b.py":        "use[3]\n",
		"id.json":     fmt.Sprintf(steps, byFile, "0"),
		"letter.json": fmt.Sprintf(steps, byFile+`, "labelling": {"algorithm": "Sequential Letter Labels"}`, `"A"`),
		"tree.json":   fmt.Sprintf(steps, `"grouping": {"algorithm": "Context Tree Clustering", "args": {"max_depth": 2}}`, "2"),
	})
	rescan := func(files map[string]string) {
		gittest.Write(t, u.dir, files)
		u.ok("scan")
	}
	u.ok("scan")
	names := []string{"id", "letter", "tree"}
	for _, name := range names {
		u.wantColumn("path", "a.py|a.py", "use", "--steps", name+".json", "--save", name)
	}
	rescan(map[string]string{"a.py": "use(1)\nuse(2)\nuse(7)\n", "b.py": "use[3]\nuse[4]\nuse[5]\nuse[6]\n"})
	for _, name := range names {
		u.wantColumn("path", "a.py|a.py|a.py", "--rerun", name)
	}
	rescan(map[string]string{"a.py": "pass\n"})
	for _, name := range names {
		u.wantColumn("path", "", "--rerun", name, "--save", name)
	}
	rescan(map[string]string{"a.py": "use(8)\n"})
	u.wantColumn("path", "a.py", "--rerun", "id")
}

func TestKwicFlagsAndRerunsSuitAnyLines(t *testing.T) {
	u := newUser(t, map[string]string{
		"a.py":       "use(1)\nx = use(2)\nalone\n",
		"steps.json": `[{"arrangement": {"ordering": [{"algorithm": "Sort by Token-Level Attribute", "args": {"offset": -1}}]}}]`,
	})
	u.ok("scan")
	u.ok("kwic", "use", "--steps", "steps.json", "--save", "uses")
	gittest.Write(t, u.dir, map[string]string{"a.py": "use(1)\nalone\n"})
	u.ok("scan")

	_, log := u.run(exitDone, "kwic", "--rerun", "uses", "--save", "uses")
	wantText(t, log, "1 gone")
	u.wantColumn("line", "1", "--show", "uses", "--filter", "next=(") // computes the saved step again
	u.wantColumn("line", "1", "use", "--sort", "previous")
	u.wantColumn("line", "", "use", "--filter", "previous=x")
	u.wantColumn("line", "1", "use", "--filter", "previous!=x")
	u.wantColumn("line", "2", "alone", "--rank", "collocates")
	_, log = u.run(exitFailed, "kwic", "use", "--steps", "steps.json")
	wantText(t, log, "no line reaches offset -1")

	gittest.Write(t, u.dir, map[string]string{"a.py": "alone\n"})
	u.ok("scan")
	u.wantColumn("line", "", "--rerun", "uses", "--filter", "status=new")
}

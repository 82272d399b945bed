package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/irindex"
)

// pricing is long enough to be sent as an outline.
func pricing(before, comment string) map[string]string {
	source := "// Package prix calcule les prix, même en 円.\npackage prix\n" + before
	for _, name := range []string{"Taxe", "Remise", "Livraison", "Arrondi", "Devise", "Total"} {
		about := "donne le montant dû 🙂"
		if name == "Devise" {
			about = comment
		}
		source += "\n// " + name + " " + about + ".\nfunc " + name + "(montant int) int {\n" +
			strings.Repeat("\tmontant = montant*3/2 + len(\"été\")\n", 20) + "\treturn Taxe(montant)\n}\n"
	}
	return map[string]string{"données/prix.go": source, "petit.py": "def salut():\n    return \"e\u0301 日本語 \u202e\"\n"}
}

func TestPromptsAreWhatTheModelReceived(t *testing.T) {
	u, model := newUser(t, pricing("", "convertit")), fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(model.URL)...)
	var requests []struct{ ID string }
	if err := json.Unmarshal([]byte(u.ok("prompt", "list", "--json")), &requests); err != nil || len(requests) != len(model.Calls()) {
		t.Fatalf("listed %d requests of %d: %v", len(requests), len(model.Calls()), err)
	}
	for _, r := range requests {
		document := u.ok("prompt", "show", r.ID, "--json")
		ir, err := irindex.Parse([]byte(document))
		if err != nil || ir.CheckTiling() != nil {
			t.Fatalf("the IR is invalid or has gaps: %v", err)
		}
		i := slices.IndexFunc(model.Calls(), func(c fakellm.Call) bool { return slices.Equal(ir.Texts(), []string{c.System, c.User}) })
		if i < 0 {
			t.Fatalf("the model never received %q", ir.Texts())
		}
		call := model.Calls()[i]
		text, log := u.run(exitDone, "prompt", "show", r.ID[:8])
		if text != call.System+call.User || u.ok("prompt", "show", r.ID, "--answer") != fakellm.Analyst(call).Text {
			t.Errorf("show gives another text or answer:\n%s", text)
		}
		wantText(t, log, r.ID, "openai:fake")
		wantFields(t, u.ok("prompt", "show", r.ID, "--schema"), map[string]string{"type": `"object"`})
	}

	const file = "données/prix.go"
	before, _, _ := strings.Cut(u.ok("prompt", "show", file), "func Remise")
	at := u.ok("prompt", "at", file, strconv.Itoa(utf8.RuneCountInString(before)), "--json")
	wantFields(t, at, map[string]string{"key": `"signature"`, "source_location.filepath": `"données/prix.go"`, "source_location.line": "30"})
	wantFields(t, u.ok("prompt", "at", file, "0", "--chunk", "1", "--json"), map[string]string{"source_location.filepath": `"stages/question/question.go"`})
	wantText(t, u.ok("prompt", "tokens", file), "(instructions)", "(schema)", "declarations.signature", file)
	wantText(t, u.ok("prompt", "list", file), "iris_analysis")
}

func TestPromptDiffSaysWhyAFileWasAnalysedAgain(t *testing.T) {
	const file = "données/prix.go"
	u, model := newUser(t, pricing("", "convertit")), fakellm.New(t, fakellm.Analyst)
	u.ok("scan")
	_, log := u.run(exitFailed, "prompt", "show", file)
	wantText(t, log, "the local analyst")
	wantText(t, u.ok("prompt", "diff", file), "No model has analysed")
	u.ok(scanWith(model.URL)...)
	wantText(t, u.ok("prompt", "diff", file), "Only one scan")

	edited := pricing("\nconst Plafond = 10\n", "convertit en euros")
	edited["petit.py"] += "\ndef autre():\n    return 1\n"
	gittest.Write(t, u.dir, edited)
	u.ok(scanWith(model.URL)...)
	wantChanges := func(path string) {
		t.Helper()
		var marked []string
		diff := u.ok("prompt", "diff", path)
		for line := range strings.Lines(diff) {
			if strings.HasPrefix(line, "  ") {
				marked = append(marked, strings.TrimSpace(line))
			}
		}
		if !slices.Equal(marked, []string{"+ const Plafond = 10", "- convertit", "+ convertit en euros"}) {
			t.Errorf("wrong changes in:\n%s", diff)
		}
	}
	wantChanges(file)

	// The history follows a file through a renaming.
	const renamed = "données/tarif.go"
	if err := os.Rename(file, renamed); err != nil {
		t.Fatal(err)
	}
	u.ok(scanWith(model.URL)...)
	wantChanges(renamed)

	u.ok("scan", "--model", "openai:other", "--base-url", model.URL)
	wantFields(t, u.ok("prompt", "diff", renamed, "--json"), map[string]string{
		"notes": `["The model changed from openai:fake to openai:other."]`, "changes": "[]",
	})
}

func TestPromptReadsIRFilesWithNoDatabase(t *testing.T) {
	vectors, err := filepath.Abs("../../testdata/prompt-ir")
	if err != nil {
		t.Fatal(err)
	}
	u, image, list := newUser(t, nil), vectors+"/image-assembled.json", vectors+"/list.json"
	const page = "0d55db3f-17fa-4fa1-9a89-8297d603c35c"
	wantFields(t, u.ok("prompt", "at", image, "18", "--json"), map[string]string{
		"element_id": `"` + page + `"`, "element_type": `"interpolation"`, "key": `"page"`, "path": "[]", "source_location.line": "38",
	})
	wantFields(t, u.ok("prompt", "at", image, "31", "--json"), map[string]string{"chunk_index": "2", "start": "0"})
	wantFields(t, u.ok("prompt", "at", image, "0", "--chunk", "1", "--json"), map[string]string{"element_type": `"image"`})
	for _, args := range [][]string{{"at", image, "65"}, {"at", image, "0", "--chunk", "3"}, {"at", image, "--", "-1"}, {"element", image, "none"}} {
		if got := u.ok(append([]string{"--json", "prompt"}, args...)...); got != "null\n" {
			t.Errorf("%q gives %s", args, got)
		}
	}
	wantText(t, u.ok("prompt", "at", image, "65"), "No element is at 65")
	wantText(t, u.ok("prompt", "key", image, "page"), "résumé view", "prompts/review_prompts.py:38")
	wantFields(t, u.ok("prompt", "element", image, page, "--json"), map[string]string{"element.value": `"résumé view"`, "spans.end": "29"})
	wantText(t, u.ok("prompt", "diff", image, image), "No element differs")
	u.run(exitUsage, "prompt", "at", image, "first")

	wantText(t, u.ok("prompt", "check", image, list), "list.json: valid")
	reasons, _ := u.run(exitFailed, "prompt", "check", "--tiling", list, vectors+"/invalid/overlap.json", "missing.json")
	wantText(t, reasons, "no span covers", "overlaps source_map", "missing.json: cannot be read")
	_, log := u.run(exitFailed, "prompt", "show", vectors+"/invalid/dangling-id.json")
	wantText(t, log, "is not in source_prompt")
}

package prompts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"irisd/internal/query/prompts"
	"irisd/internal/text/tokens"
	"irisd/irindex"
	"irisd/stages/question"
)

// request outlines functions, each given as "name" or "name>name it uses".
func request(functions ...string) *prompts.Target {
	var names []string
	for _, f := range functions {
		names = append(names, strings.Split(f, ">")[0])
	}
	var lines []*irindex.Prompt
	for i, f := range functions {
		line := irindex.New().Value("id", strconv.Itoa(i+1)).Text(" ").Value("signature", names[i])
		if _, used, ok := strings.Cut(f, ">"); ok {
			line.Text(" >").Value("uses", strconv.Itoa(1+slices.Index(names, used)))
		}
		lines = append(lines, line.Text("\n"))
	}
	q := &question.Question{Path: "a.go", Form: "go", View: irindex.New().List("declarations", lines)}
	return &prompts.Target{IR: irindex.Render("", question.Analysis.System(), question.Pack([]*question.Question{q}))}
}

func describe(d *prompts.Diff) string {
	var parts []string
	for _, c := range d.Changes {
		parts = append(parts, fmt.Sprint(c.Kind, " ", c.Name, c.Lines()))
	}
	return strings.Join(parts, "; ")
}

func TestDiffSeesThroughRenumbering(t *testing.T) {
	before := request("open", "read>open", "write>open", "close")
	for want, after := range map[string]*prompts.Target{
		"":                                               before,
		"added declarations.signature[+ lock]":           request("lock", "open", "read>open", "write>open", "close"),
		"removed declarations.signature[- read]":         request("open", "write>open", "close"),
		"moved declarations.signature[~ close]":          request("close", "open", "read>open", "write>open"),
		"changed declarations.uses[- 1 + 4]":             request("open", "read>open", "write>close", "close"),
		"removed declarations.uses[- 1]":                 request("open", "read", "write>open", "close"),
		"changed declarations.signature[- open + opens]": request("opens", "read>opens", "write>opens", "close"),
		// The number is as it was, but now stands for another declaration.
		"added declarations.signature[+ lock]; changed declarations.uses[- 1 + 1]": request("lock", "open", "read>lock", "write>open", "close"),
	} {
		if got := describe(prompts.Compare(before, after)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDiffAccountsForEveryDeclaration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	some := func() (names []string) {
		for range rng.IntN(150) {
			names = append(names, fmt.Sprint("f", rng.IntN(200)))
		}
		return names
	}
	for range 50 {
		left, added := some(), some()
		for _, c := range prompts.Compare(request(left...), request(added...)).Changes {
			if c.Before != nil {
				i := slices.Index(left, c.Before.Text)
				left = slices.Delete(left, i, i+1)
			}
			if c.After != nil {
				i := slices.Index(added, c.After.Text)
				added = slices.Delete(added, i, i+1)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(left)), slices.Sorted(slices.Values(added))) {
			t.Fatalf("less the changes, %q is not %q", left, added)
		}
	}
}

func TestDiffOfHundredsOfEditsListsOnlyThose(t *testing.T) {
	const edits = 300
	var kept, all []string
	for i := range edits {
		kept = append(kept, fmt.Sprint("kept", i))
		all = append(all, fmt.Sprint("kept", i), fmt.Sprint("new", i))
	}
	source := func(lines []string) *prompts.Target {
		return &prompts.Target{IR: irindex.Render("", irindex.New().Value("source", strings.Join(lines, "\n")+"\n"))}
	}
	changes := prompts.Compare(source(kept), source(all)).Changes
	if len(changes) != 1 {
		t.Fatalf("one element has %d changes", len(changes))
	}
	if lines := changes[0].Lines(); len(lines) != edits {
		t.Errorf("%d lines differ, want %d", len(lines), edits)
	}

	// A declaration that moves among all those edits is a change too.
	moved := slices.Insert(slices.Clone(all), 400, "helper")
	changes = prompts.Compare(request(slices.Insert(kept, 100, "helper")...), request(moved...)).Changes
	if len(changes) != edits+1 {
		t.Errorf("%d declarations differ, want %d", len(changes), edits+1)
	}
}

func TestOtherPromptsHaveNoNumbering(t *testing.T) {
	ticket := func(id string) *prompts.Target {
		return &prompts.Target{IR: irindex.Render("", irindex.New().Text("Ticket ").Value("id", id))}
	}
	if got := describe(prompts.Compare(ticket("1"), ticket("2"))); got != "changed id[- 1 + 2]" {
		t.Error(got)
	}
}

func TestTokensAddUp(t *testing.T) {
	target := request("open", "read>open", "日本語")
	cost, texts := prompts.Tokens(target), target.IR.Texts()
	groups, elements := 0, 0
	for _, g := range cost.Groups {
		groups += g.Tokens
	}
	for _, e := range cost.Elements {
		elements += e.Tokens
	}
	if want := tokens.Count(texts[0]) + tokens.Count(texts[1]); cost.Tokens != want || groups != want || elements != want {
		t.Errorf("%d tokens, %d by group and %d by element, want %d", cost.Tokens, groups, elements, want)
	}
	if cost.Groups[0].Name != "(instructions)" || cost.Files[0].Name != "a.go" || cost.Files[0].Tokens != tokens.Count(texts[1]) {
		t.Errorf("got %+v and %+v", cost.Groups, cost.Files)
	}
}

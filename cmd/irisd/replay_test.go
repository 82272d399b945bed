package main

import (
	"os"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/render/terminal"
)

// userWithTraces has each named trace as NAME.json.
func userWithTraces(t *testing.T, names ...string) *user {
	files := map[string]string{
		"edited.json": `{"type":"object","properties":{"grade":{"type":"integer"}},"required":["grade"]}`,
		"broken.json": `{"type":`,
	}
	for _, name := range names {
		raw, err := os.ReadFile("../../testdata/traces/" + name + ".otlp.json")
		if err != nil {
			t.Fatal(err)
		}
		files[name+".json"] = string(raw)
	}
	return newUser(t, files)
}

func TestDetectPrintsEachCall(t *testing.T) {
	u := userWithTraces(t, "js_anthropic_forced_tool", "openai_chat_tools", "non_llm_tool_span")
	wantFields(t, u.ok("schema", "detect", "js_anthropic_forced_tool.json", "--json"), map[string]string{
		"provider": `"anthropic"`, "model": `"claude-haiku-4-5"`, "form": `"tool"`, "schema.required": `["summary","findings"]`,
	})
	wantFields(t, u.ok("schema", "detect", "openai_chat_tools.json", "--json"), map[string]string{"schema": "null", "warnings": "[]"})
	if got := u.ok("schema", "detect", "non_llm_tool_span.json", "--json"); got != "[]\n" {
		t.Errorf("a trace with no model call gave %s", got)
	}
	wantText(t, u.ok("schema", "detect", "js_anthropic_forced_tool.json"), "anthropic:claude-haiku-4-5", "Schema json_response (tool form):")
	_, stderr := u.run(exitFailed, "schema", "detect", "edited.json")
	wantText(t, stderr, "edited.json", "not a trace")
}

func TestReplaySendsNothingUnlessAllIsInOrder(t *testing.T) {
	u := userWithTraces(t, "gemini_response_schema")
	server := fakellm.New(t, func(fakellm.Call) fakellm.Response { return fakellm.Response{Text: "{}"} })
	for _, test := range []struct {
		status     int
		args, want string
	}{
		{exitUsage, "", "add --model gemini:gemini-3.5-flash-lite"},
		{exitUsage, "--model local", "add --model gemini:"},
		{exitUsage, "--model openai:fake --call 2", "has 1 model call"},
		{exitFailed, "--model openai:fake --compare --schema broken.json", "broken.json"},
	} {
		_, stderr := u.run(test.status, strings.Fields("replay gemini_response_schema.json --base-url "+server.URL+" "+test.args)...)
		wantText(t, stderr, test.want)
	}
	if n := len(server.Calls()); n > 0 {
		t.Errorf("%d requests were sent", n)
	}
}

func TestReplayShowsAnswersWithTheirProblems(t *testing.T) {
	u := userWithTraces(t, "gemini_response_schema")
	server := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		switch {
		case strings.Contains(string(c.Schema), "grade"):
			return fakellm.Response{Fault: fakellm.Refused}
		case c.Schema == nil:
			return fakellm.Response{Text: `{"summary":7,"findings":[]}`}
		}
		return fakellm.Response{Text: `{"summary":"零で割る\u001b[2J","findings":[]}`, Input: 40, Output: 9}
	})
	u.env["IRISD_MODEL"], u.env["IRISD_BASE_URL"] = "openai:fake", server.URL

	sideBySide := u.ok("replay", "gemini_response_schema.json")
	wantText(t, sideBySide, "│ original schema", "│ 40 tokens in, 9 out", "│ Valid", "One unchecked divisor.")
	for line := range strings.Lines(sideBySide) {
		if left, _, _ := strings.Cut(line, columnGap); terminal.Width(left) != 48 {
			t.Errorf("the first column is not 48 wide in %q", line)
		}
	}
	stacked, _ := u.run(exitPartial, "replay", "gemini_response_schema.json", "--compare", "--no-schema", "--schema", "edited.json")
	wantText(t, stacked, "\noriginal schema\n", "\nedited.json\n", "\nFailed: ", "\nno schema\n", "\n/summary: ")

	wantFields(t, u.ok("replay", "gemini_response_schema.json", "--no-schema", "--json"), map[string]string{
		"recorded.variant": `"recorded"`, "answers.variant": `"no schema"`, "answers.valid": "false",
	})
}

func TestFoldLineCountsCells(t *testing.T) {
	for line, want := range map[string]string{
		"":                    "",
		"one two three four":  "one two|  three|  four",
		"一二三四五六七八九十":          "一二三四五|  六七八九|  十",
		"                 ab": "          |     ab",
	} {
		if got := strings.Join(foldLine(line, 10), "|"); got != want {
			t.Errorf("%q folds to %q, want %q", line, got, want)
		}
	}
}

func TestAScansOwnTraceIsDetectedAndReplayed(t *testing.T) {
	u := newUser(t, shop)
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL, "--trace", "own.jsonl", "--jobs", "1")...)
	sent := server.Calls()[0]
	wantFields(t, u.ok("schema", "detect", "own.jsonl", "--json"), map[string]string{
		"provider": `"openai"`, "model": `"fake"`, "schema_name": `"` + sent.SchemaName + `"`, "schema": string(sent.Schema),
	})
	wantFields(t, u.ok("replay", "own.jsonl", "--model", "openai:fake", "--base-url", server.URL, "--json"), map[string]string{
		"recorded.valid": "true", "answers.valid": "true",
	})
}

func TestReplayObeysTheRulesBeforeTheNextScan(t *testing.T) {
	u := newUser(t, map[string]string{
		"r/private/plan.py": "def merge_with_rival(bid):\n    return bid\n",
		"r/public.py":       "def greet_visitor(name):\n    return name\n",
		"alone/notes.py":    "def take_note(text):\n    return text\n",
	})
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL, "r", "--trace", "own.jsonl")...)
	u.ok(scanWith(server.URL, "alone/notes.py")...)
	before := len(server.Calls())
	replay := func(status int, source, want string) {
		t.Helper()
		_, stderr := u.run(status, "replay", source, "--model", "openai:fake", "--base-url", server.URL)
		wantText(t, stderr, want)
	}
	const refusal = "private/plan.py, which is now left out (excluded by the pattern private)"

	u.env["IRISD_EXCLUDE"] = "private"
	replay(exitFailed, "r/public.py", refusal)
	delete(u.env, "IRISD_EXCLUDE")

	gittest.Write(t, u.dir, map[string]string{"r/.irisd.toml": `exclude = ["private"]`, "alone/.irisd.toml": `exclude = ["/notes.py"]`})
	replay(exitFailed, "r/public.py", refusal)
	replay(exitFailed, "own.jsonl", refusal)
	replay(exitFailed, "alone/notes.py", "notes.py, which is now left out")

	gittest.Write(t, u.dir, map[string]string{"r/.irisd.toml": "exclude = ["})
	replay(exitFailed, "r/public.py", ".irisd.toml")
	if n := len(server.Calls()) - before; n > 0 {
		t.Errorf("%d requests were sent", n)
	}

	gittest.Write(t, u.dir, map[string]string{"r/.irisd.toml": `exclude = ["other"]`})
	replay(exitDone, "r/public.py", "Sending call 1")
}

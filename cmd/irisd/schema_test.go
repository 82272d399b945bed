package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSchemaConvert(t *testing.T) {
	const tool = `{"name":"n","input_schema":{"type":"object","properties":{"n":{"type":"number","maximum":1.50,"title":"\u202e"}}}}`
	u := newUser(t, map[string]string{
		"tool.json":  tool,
		"wide.json":  "\xff\xfe" + strings.Join(strings.Split(tool, ""), "\x00") + "\x00",
		"cycle.json": `{"$ref":"#"}`,
	})
	stdout, stderr := u.run(exitDone, "schema", "convert", "tool.json", "--to", "anthropic")
	wantText(t, stdout, "{\n  \"type\": \"object\",\n", `"description": "maximum: 1.50"`, `\u202e`)
	wantText(t, stderr, "warning: /input_schema/properties/n/maximum: maximum is not enforced")
	if wide := u.ok("schema", "convert", "wide.json", "--to", "anthropic"); wide != stdout || !json.Valid([]byte(wide)) {
		t.Errorf("from UTF-16:\n%s", wide)
	}
	wantText(t, u.ok("schema", "convert", "tool.json", "--to", "gemini", "--json"), `{"schema":{"type":"object"`, `"warnings":[]}`)

	_, stderr = u.run(exitFailed, "schema", "convert", "cycle.json", "--to", "openai")
	wantText(t, stderr, "cycle.json", "form a cycle")
	u.run(exitFailed, "schema", "convert", "missing.json", "--to", "openai")
	u.run(exitUsage, "schema", "convert", "tool.json")
	u.run(exitUsage, "schema", "convert", "tool.json", "--to", "other")

	if s, err := loadSchema("-", strings.NewReader(`{"type":"STRING"}`)); err != nil || string(s.JSON()) != `{"type":"string"}` {
		t.Errorf("from standard input: %v", err)
	}
}

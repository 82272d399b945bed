package main

// The script commands that look into the JSON on standard output.

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// jsonInScript looks up a GJSON path. One that begins with two dots reads JSON Lines.
func jsonInScript(ts *testscript.TestScript, path string) gjson.Result {
	output := ts.ReadFile("stdout")
	documents := []string{output}
	if strings.HasPrefix(path, "..") {
		documents = strings.Split(strings.TrimSpace(output), "\n")
	}
	for _, document := range documents {
		if !gjson.Valid(document) {
			ts.Fatalf("the output is not JSON: %s", document)
		}
	}
	return gjson.Get(output, path)
}

// textOfJSON gives a string as it is, and any other value as compact JSON.
func textOfJSON(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Get("@ugly").Raw
}

func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "json PATH [==|~|> VALUE]"
	checkScriptUsage(ts, len(args) == 1 || len(args) == 3, usage)
	value := jsonInScript(ts, args[0])
	holds := value.Exists()
	if len(args) == 3 {
		// A negated comparison must not pass merely because the field is gone.
		if !value.Exists() {
			ts.Fatalf("the output has no %s", args[0])
		}
		switch args[1] {
		case "==":
			holds = textOfJSON(value) == args[2]
		case "~":
			pattern, err := regexp.Compile(args[2])
			ts.Check(err)
			holds = pattern.MatchString(textOfJSON(value))
		case ">":
			bound, err := strconv.ParseFloat(args[2], 64)
			ts.Check(err)
			holds = value.Type == gjson.Number && value.Num > bound
		default:
			ts.Fatalf("usage: %s", usage)
		}
	}
	if holds == negated {
		ts.Fatalf("%s is %q", args[0], textOfJSON(value))
	}
}

func scriptFields(ts *testscript.TestScript, negated bool, args []string) {
	checkScriptUsage(ts, !negated && len(args) >= 2, "fields PATH NAME...")
	object := jsonInScript(ts, args[0])
	for _, name := range args[1:] {
		if !object.Get(name).Exists() {
			ts.Fatalf("%s has no field %s: %s", args[0], name, object.Raw)
		}
	}
}

func scriptCapture(ts *testscript.TestScript, negated bool, args []string) {
	checkScriptUsage(ts, !negated && len(args) == 2, "capture VARIABLE PATH")
	value := jsonInScript(ts, args[1])
	if !value.Exists() {
		ts.Fatalf("the output has no %s", args[1])
	}
	ts.Setenv(args[0], textOfJSON(value))
}

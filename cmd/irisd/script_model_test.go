package main

// The script command that runs a fake model.

import (
	"encoding/json"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"

	"irisd/internal/dev/fakellm"
)

type scriptedModel struct {
	server *fakellm.Server
	// fixed is the response to every call. While it is nil, the model acts as an analyst.
	fixed atomic.Pointer[fakellm.Response]
	// listed counts the calls that "model calls" has printed.
	listed int
}

func scriptModel(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "model start|calls|refuse|analyst, or model answer TEXT"
	checkScriptUsage(ts, !negated && len(args) >= 1, usage)
	state := stateOfScript(ts)
	if args[0] == "start" {
		state.model = startScriptedModel(ts)
		return
	}
	checkScriptUsage(ts, state.model != nil, "model start comes first")
	switch {
	case args[0] == "calls":
		state.model.printNewCalls(ts)
	case args[0] == "refuse":
		state.model.fixed.Store(&fakellm.Response{Fault: fakellm.Refused})
	case args[0] == "analyst":
		state.model.fixed.Store(nil)
	case args[0] == "answer" && len(args) == 2:
		state.model.fixed.Store(&fakellm.Response{Text: args[1]})
	default:
		ts.Fatalf("usage: %s", usage)
	}
}

func startScriptedModel(ts *testscript.TestScript) *scriptedModel {
	model := &scriptedModel{}
	model.server = fakellm.New(stateOfScript(ts).t, func(call fakellm.Call) fakellm.Response {
		if fixed := model.fixed.Load(); fixed != nil {
			return *fixed
		}
		return fakellm.Analyst(call)
	})
	ts.Setenv("MODEL_URL", model.server.URL)
	ts.Setenv("IRISD_BASE_URL", model.server.URL)
	ts.Setenv("IRISD_API_KEY_ENV", "OPENAI_API_KEY")
	for _, variable := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"} {
		ts.Setenv(variable, fakellm.Key)
	}
	return model
}

func (m *scriptedModel) printNewCalls(ts *testscript.TestScript) {
	calls := m.server.Calls()[m.listed:]
	m.listed += len(calls)
	printed := []map[string]any{}
	for _, call := range calls {
		paths := []string{}
		for _, file := range call.Files() {
			paths = append(paths, file.Path)
		}
		printed = append(printed, map[string]any{
			"provider": call.Provider,
			"model":    call.Model,
			"form":     call.Form,
			"batched":  call.Batched,
			"paths":    paths,
			"user":     call.User,
		})
	}
	encoder := json.NewEncoder(ts.Stdout())
	encoder.SetEscapeHTML(false)
	ts.Check(encoder.Encode(printed))
}

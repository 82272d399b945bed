package main

// The script command that talks to "irisd mcp" as a coding agent does.

import (
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

type scriptedAgent struct {
	session *sdk.ClientSession
}

func scriptMCP(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "mcp start [ARG...], mcp tools, or [!] mcp call TOOL JSON"
	checkScriptUsage(ts, len(args) >= 1 && (!negated || args[0] == "call"), usage)
	state := stateOfScript(ts)
	switch {
	case args[0] == "start":
		state.agent = startScriptedAgent(ts, args[1:])
	case args[0] == "tools" && state.agent != nil:
		list, err := state.agent.session.ListTools(state.t.Context(), nil)
		ts.Check(err)
		ts.Check(json.NewEncoder(ts.Stdout()).Encode(list.Tools))
	case args[0] == "call" && state.agent != nil && len(args) == 3:
		failed := state.agent.call(ts, args[1], args[2])
		if failed != negated {
			ts.Fatalf("the result's isError is %t", failed)
		}
	default:
		ts.Fatalf("usage: %s", usage)
	}
}

func startScriptedAgent(ts *testscript.TestScript, args []string) *scriptedAgent {
	transport := &sdk.CommandTransport{Command: irisdInScript(ts, append([]string{"mcp"}, args...)...)}
	client := sdk.NewClient(&sdk.Implementation{Name: "script", Version: "1"}, nil)
	session, err := client.Connect(stateOfScript(ts).t.Context(), transport, nil)
	ts.Check(err)
	ts.Defer(func() { _ = session.Close() })
	return &scriptedAgent{session: session}
}

// call prints the text of a tool's result, and reports whether it is a tool error.
func (a *scriptedAgent) call(ts *testscript.TestScript, tool, arguments string) bool {
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	result, err := a.session.CallTool(stateOfScript(ts).t.Context(), params)
	ts.Check(err)
	out := ts.Stdout()
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			fmt.Fprintln(out, text.Text)
		}
	}
	return result.IsError
}

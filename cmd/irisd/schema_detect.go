package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/render/terminal"
	"irisd/llm/trace"
)

func (a *app) schemaDetectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "detect FILE",
		Short: "Find the output schema of each model call in a trace",
		Long: `Detect lists the model calls in an OpenInference trace, each with its output
schema as standard JSON Schema. FILE is OTLP as JSON, JSON Lines or protobuf,
gzipped or not, or - for standard input.`,
		Example: `  irisd schema detect trace.jsonl
  irisd schema detect trace.pb.gz --json | jq '.[0].schema' > schema.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			calls, err := readTrace(args[0], command.InOrStdin())
			if err != nil {
				return err
			}
			if !a.json {
				a.printCalls(calls)
				return nil
			}
			detected := make([]detectedCall, len(calls))
			for i, call := range calls {
				detected[i] = describeCall(i+1, call)
			}
			return a.out.JSON(detected)
		},
	}
}

func readTrace(path string, stdin io.Reader) ([]trace.Call, error) {
	data, path, err := readInput(path, stdin, trace.MaxSize+1)
	if err != nil {
		return nil, fmt.Errorf("%w; check the path of the trace", err)
	}
	calls, err := trace.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return calls, nil
}

// A detectedCall has null for whatever the trace does not say.
type detectedCall struct {
	Call       int             `json:"call"`
	Provider   *string         `json:"provider"`
	Model      *string         `json:"model"`
	Schema     json.RawMessage `json:"schema"`
	SchemaName *string         `json:"schema_name"`
	Form       *string         `json:"form"`
	Name       *string         `json:"name"`
	TraceID    *string         `json:"trace_id"`
	SpanID     *string         `json:"span_id"`
	Warnings   []string        `json:"warnings"`
}

func describeCall(number int, c trace.Call) detectedCall {
	orNull := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	return detectedCall{
		Call: number, Provider: orNull(c.Provider), Model: orNull(c.Model),
		Schema: c.Schema, SchemaName: orNull(c.SchemaName), Form: orNull(c.Form),
		Name: orNull(c.Name), TraceID: orNull(c.TraceID), SpanID: orNull(c.SpanID),
		Warnings: append([]string{}, c.Warnings...),
	}
}

func (a *app) printCalls(calls []trace.Call) {
	if len(calls) == 0 {
		a.out.Printf("The trace has no model call.\n")
	}
	firstWith := map[string]int{}
	for i, call := range calls {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.out.Printf("%s  %s  %s\n", terminal.Accent(fmt.Sprint("Call ", i+1)), terminal.Bold(modelOf(call)), terminal.Dim(call.Name))
		for _, warning := range call.Warnings {
			a.out.Wrap(terminal.Warning("warning: "), warning)
		}
		title := strings.TrimSpace("Schema "+call.SchemaName) + " (" + call.Form + " form)"
		switch earlier := firstWith[string(call.Schema)]; {
		case call.Schema == nil && call.Form == "json":
			a.out.Printf("JSON mode, with no schema.\n")
		case call.Schema == nil:
			a.out.Printf("No output schema.\n")
		case earlier > 0:
			a.out.Printf("%s, as in call %d.\n", title, earlier)
		default:
			firstWith[string(call.Schema)] = i + 1
			a.out.Printf("%s:\n", title)
			for _, line := range indentedLines(string(call.Schema)) {
				a.out.Printf("%s\n", line)
			}
		}
	}
}

func modelOf(call trace.Call) string {
	return cmp.Or(strings.Trim(call.Provider+":"+call.Model, ":"), "unknown model")
}

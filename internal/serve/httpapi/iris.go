package httpapi

// This file is the IRIS API, through which editors' extensions have one file analysed.

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	"irisd/internal/record"
	"irisd/pipeline"
)

// An irisRequest may hold other fields, which are ignored.
type irisRequest struct {
	Filename string                     `json:"filename"`
	Source   *string                    `json:"source_code"`
	Language string                     `json:"language"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// An irisReply has its blocks twice, since clients differ on the name.
type irisReply struct {
	Success          bool           `json:"success"`
	Intent           string         `json:"file_intent"`
	Responsibilities []record.Block `json:"responsibilities"`
	Blocks           []record.Block `json:"responsibility_blocks"`
	Metadata         map[string]any `json:"metadata"`
}

func (s *Server) analyze(r *http.Request) (any, error) {
	body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	var request irisRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, refuse(http.StatusBadRequest, "cannot read the body (%v); send a JSON object with filename, source_code and language", err)
	}
	switch {
	case request.Filename == "":
		return nil, refuse(http.StatusBadRequest, "filename is missing; give the file's name")
	case request.Source == nil:
		return nil, refuse(http.StatusBadRequest, "source_code is missing; give the file's text")
	}
	t, err := newText(request.Filename, request.Language, *request.Source)
	if err != nil {
		return nil, err
	}
	report := &pipeline.TextReport{Skipped: "empty file"}
	if !isBlank(t.source) {
		report, err = s.analyst.analyze(r.Context(), t)
		if err != nil {
			return nil, err
		}
	}
	intent, blocks := describe(t, report)
	return irisReply{
		Success: true, Intent: intent, Responsibilities: blocks, Blocks: blocks,
		Metadata: metadataOf(t, report, request.Metadata),
	}, nil
}

func isBlank(source string) bool {
	return strings.TrimSpace(strings.TrimPrefix(source, "\ufeff")) == ""
}

// describe gives every text that is not blank at least one block, because the
// VS Code extension treats an empty list as an error.
func describe(t *text, report *pipeline.TextReport) (intent string, blocks []record.Block) {
	switch result := report.Result; {
	case isBlank(t.source):
		return "Empty file", []record.Block{}
	case result == nil:
		return "Not analysed: " + report.Skipped, []record.Block{t.whole("Unanalysed Source", "Left out: "+report.Skipped+".")}
	case len(result.Blocks) == 0:
		return result.Intent, []record.Block{t.whole("File Contents", "The whole file, which declares nothing of its own.")}
	default:
		return result.Intent, result.Blocks
	}
}

// metadataOf returns the caller's own metadata, with the facts of the analysis added.
func metadataOf(t *text, report *pipeline.TextReport, echo map[string]json.RawMessage) map[string]any {
	metadata := map[string]any{}
	for name, value := range echo {
		metadata[name] = value
	}
	known := cmp.Or(report.Result, &record.Result{}).Metadata
	maps.Copy(metadata, map[string]any{
		"notes": known.Notes, "tool_reads": append([]record.ToolRead{}, known.ToolReads...),
		"input_tokens": report.Tokens.Input, "output_tokens": report.Tokens.Output,
		"estimated_cost_usd": *cmp.Or(report.Cost, new(0.0)), "cache_hit": 0, "analyzed_as": t.language.Name(),
	})
	if report.Cached {
		metadata["cache_hit"] = 1
	}
	if report.Cost == nil && report.Requests > 0 {
		metadata["unpriced"] = true
	}
	for name, value := range map[string]string{"analyst": known.Analyst, "partial": known.Partial, "skipped": report.Skipped} {
		if value != "" {
			metadata[name] = value
		}
	}
	return metadata
}

func (s *Server) health(*http.Request) (any, error) { return map[string]string{"status": "ok"}, nil }

// irisHealth gives no detail, since it needs no key.
func (s *Server) irisHealth(*http.Request) (any, error) {
	var problem *string
	switch {
	case s.analyst.unusable != nil:
		problem = new("the model is not set up; the server's log says why")
	case s.analyst.unavailable.Load():
		problem = new("the model was unavailable when it was last asked; the reply to an analysis says why")
	}
	return map[string]any{"status": "ok", "agent_ready": problem == nil, "agent_error": problem}, nil
}

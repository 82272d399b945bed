package report

import (
	"time"

	"irisd/internal/promptview"
	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/irindex"
)

// A prompt is one request to a model, and its answer.
type prompt struct {
	Model  string       `json:"model"`
	Stage  string       `json:"stage"`
	Sent   time.Time    `json:"sent"`
	Usage  record.Usage `json:"usage"`
	Answer string       `json:"answer"`
	// Messages are the system prompt and the user message. The spans of each add
	// up to its text.
	Messages [][]span `json:"messages"`
}

// A span is a stretch of a prompt with one origin.
type span struct {
	Text string `json:"text"`
	// Origin is "template", "value" or "quote".
	Origin string `json:"origin"`
	Name   string `json:"name,omitempty"`
	// File and Lines are in irisd's own source, unless the span is a quote.
	File  string       `json:"file,omitempty"`
	Lines record.Range `json:"lines,omitzero"`
	// Current says that the report holds the quoted file as it then was.
	Current bool `json:"current,omitempty"`
}

func (r *Report) prompt(id string) (*prompt, error) {
	p, err := provenance.Load(r.db, id)
	if err != nil {
		return nil, err
	}
	detail := &prompt{Model: p.Model, Stage: p.Stage, Sent: p.Sent, Usage: p.Usage, Answer: p.Answer}
	for chunk, text := range p.IR.Texts() {
		detail.Messages = append(detail.Messages, r.spans([]rune(text), p.IR.ByChunk(chunk)))
	}
	return detail, nil
}

// spans gives the template whatever lies between elements, such as the
// separators of a list.
func (r *Report) spans(text []rune, elements []irindex.Span) []span {
	spans, reach := []span{}, 0
	fill := func(upTo int) {
		if reach < upTo {
			spans = append(spans, span{Text: string(text[reach:upTo]), Origin: "template"})
		}
	}
	for _, element := range elements {
		fill(element.Start)
		spans, reach = append(spans, r.span(element)), element.End
	}
	fill(len(text))
	return spans
}

func (r *Report) span(element irindex.Span) span {
	s := span{Text: element.Text, Origin: "value", Name: promptview.Name(element)}
	if element.Type == irindex.Static {
		s.Origin = "template"
	}
	switch at := element.Location; {
	case at == nil:
	case at.Hash == "":
		s.File, s.Lines = at.Filename, record.Range{at.Line, at.Line}
	default:
		s.Origin, s.File, s.Lines = "quote", shown(at.Filepath), record.Range{at.Line, at.EndLine}
		entry := r.byPath[s.File]
		s.Current = entry != nil && entry.Hash.String() == at.Hash
	}
	return s
}

package stages

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
	"irisd/irindex"
	"irisd/stages/outline"
	"irisd/stages/question"
)

// tinyFile is the size, in bytes of code, up to which an outline and a first
// stage would cost more than they save.
const tinyFile = 500

// An analysis is one file on its way through the stages.
type analysis struct {
	*layout
	model    Model
	ask      question.Asker
	path     string
	hash     record.Hash
	telling  map[string]bool // see tellingImports
	outbound *secret.File    // see mask

	reads   []record.ToolRead
	notes   []string
	trail   record.Trail
	offered []int // to Stage 1
}

// Analyze analyses a file with a model. The path and hash say where the file
// is from, in the prompts. A file that declares nothing needs no model.
func (m Model) Analyze(ctx context.Context, f *outline.File, path string, hash record.Hash, ask question.Asker) (*record.Result, error) {
	a := &analysis{layout: newLayout(f), model: m, ask: ask, path: path, hash: hash}
	if len(a.units) == 0 {
		return Local(f), nil
	}
	a.telling = a.tellingImports()
	var parts []part
	var err error
	switch code := (record.Range{a.firstCodeLine(), a.Lines}); {
	case m.Strategy == full:
		parts, err = a.fromSource(ctx, record.Range{1, a.Lines}, "the full strategy reads everything")
	case m.Strategy == adaptive && a.size(code) <= tinyFile:
		parts, err = a.fromSource(ctx, code, "too small for an outline to pay")
	default:
		parts, err = a.fromOutline(ctx)
	}
	if err != nil {
		return nil, err
	}
	answer, err := a.join(ctx, parts)
	if err != nil {
		return nil, err
	}
	result := a.ground(answer)
	result.Trail = a.trail
	meta := &result.Metadata
	meta.Analyst, meta.Strategy, meta.ToolReads = m.Name, m.Strategy, append(meta.ToolReads, a.reads...)
	meta.Notes = strings.TrimSpace(strings.Join(append(a.notes, meta.Notes), " "))
	return result, nil
}

// firstCodeLine returns the first line below the licence, if there is one.
func (a *analysis) firstCodeLine() int {
	first := a.lead(1).Top
	if i := slices.IndexFunc(a.Tokens, func(t lex.Token) bool { return t.Kind != lex.Comment }); i >= 0 {
		first = min(first, a.Index.At(int(a.Tokens[i].Start)))
	}
	if a.Doc != "" {
		first = min(first, a.DocAt[0])
	}
	return first
}

// fromSource shows the model the lines themselves, in one stage.
func (a *analysis) fromSource(ctx context.Context, all record.Range, reason string) ([]part, error) {
	linesOf := func(units []int) record.Range {
		lines := all
		if units[0] > 1 {
			lines[0] = a.lead(units[0]).Top
		}
		if next := units[len(units)-1] + 1; next <= len(a.units) {
			lines[1] = a.lead(next).Top - 1
		}
		return lines
	}
	parts, err := a.askInParts(ctx, question.Analysis, [][]int{a.all()},
		func(units []int) *irindex.Prompt { return a.sourceView(units, linesOf(units)) })
	for _, p := range parts {
		if lines := linesOf(p.units); !p.outlineOnly {
			a.reads = append(a.reads, record.ToolRead{StartLine: lines[0], EndLine: lines[1], Reason: reason})
		}
	}
	return parts, err
}

// fromOutline runs both stages, and reads once more if Stage 2 asks for it.
func (a *analysis) fromOutline(ctx context.Context) ([]part, error) {
	requests, err := a.chooseReads(ctx)
	if err != nil {
		return nil, err
	}
	planned := a.plan(requests, nil)
	snippets := a.read(planned)
	view := func(units []int) *irindex.Prompt { return a.outlineView(units, snippets) }
	parts, err := a.askInParts(ctx, question.Analysis, [][]int{a.all()}, view)
	if err != nil {
		return nil, err
	}

	var more []record.Read
	for _, p := range parts {
		for _, unit := range p.answer.More {
			more = append(more, record.Read{Unit: unit, Reason: "follow-up: Stage 2 asked to see it"})
			if !inRange(a.offered, unit) {
				a.trail.Missed = a.named(a.trail.Missed, unit)
			}
		}
	}
	if followUp := a.plan(more, snippets); len(followUp) > 0 {
		// A part whose view stays the same is answered from the cache.
		snippets = a.read(slices.Concat(planned, followUp))
		if parts, err = a.askInParts(ctx, question.Analysis, unitsOf(parts), view); err != nil {
			return nil, err
		}
	}
	a.reads = toolReads(slices.DeleteFunc(snippets, func(s snippet) bool {
		return slices.ContainsFunc(parts, func(p part) bool { return p.outlineOnly && inRange(p.units, s.unit) })
	}))
	return parts, nil
}

// chooseReads is Stage 1.
func (a *analysis) chooseReads(ctx context.Context) ([]record.Read, error) {
	offered, view := a.all(), func(units []int) *irindex.Prompt { return a.outlineView(units, nil) }
	if a.model.Strategy != twoStage {
		offered, view = a.candidates(), a.candidatesView
	}
	if len(offered) == 0 {
		return nil, nil
	}
	parts, err := a.askInParts(ctx, question.Reads, [][]int{offered}, view)
	var requests []record.Read
	for _, p := range parts {
		requests = append(requests, p.answer.Reads...)
	}
	chosen := map[int]bool{}
	for _, request := range requests {
		chosen[request.Unit] = true
	}
	a.offered = offered
	for _, unit := range offered {
		if chosen[unit] {
			a.trail.Chosen = a.named(a.trail.Chosen, unit)
		} else {
			a.trail.Declined = a.named(a.trail.Declined, unit)
		}
	}
	return requests, err
}

// named appends a unit's name, if it has one.
func (a *analysis) named(names []string, unit int) []string {
	if name := a.lead(unit).Name; name != "" {
		return append(names, name)
	}
	return names
}

// join makes one answer of those for the parts of a file.
func (a *analysis) join(ctx context.Context, parts []part) (record.Answer, error) {
	var whole record.Answer
	var intents []record.Child
	for _, p := range parts {
		whole.Groups = append(whole.Groups, p.answer.Groups...)
		intents = append(intents, record.Child{Intent: p.answer.Intent})
		if p.outlineOnly {
			a.notes = append(a.notes, fmt.Sprintf("The declaration on line %d is too long for one request, so only its outline was shown.", a.lead(p.units[0]).Line))
		}
	}
	if len(parts) > 1 {
		a.notes = append(a.notes, fmt.Sprintf("Too much for one request or its answer, so analysed in %d parts.", len(parts)))
	}
	intent, err := a.model.summarize(ctx, a.path, a.Language, intents, a.ask)
	whole.Intent = withoutPreamble(intent)
	return whole, err
}

// withoutPreamble drops the "This file" that models begin with even when told
// not to.
func withoutPreamble(intent string) string {
	for _, preamble := range []string{"this file is ", "this file ", "this module ", "this folder ", "the file "} {
		if len(intent) > len(preamble) && strings.EqualFold(intent[:len(preamble)], preamble) {
			first, size := utf8.DecodeRuneInString(intent[len(preamble):])
			return string(unicode.ToUpper(first)) + intent[len(preamble)+size:]
		}
	}
	return intent
}

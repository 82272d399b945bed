package trace

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The attributes that are both read and written.
const (
	keyKind         = "openinference.span.kind"
	keyProvider     = "llm.provider"
	keySystem       = "llm.system"
	keyModel        = "llm.model_name"
	keyParameters   = "llm.invocation_parameters"
	keyInput        = "input.value"
	keyOutput       = "output.value"
	keyInputTokens  = "llm.token_count.prompt"
	keyCacheRead    = "llm.token_count.prompt_details.cache_read"
	keyCacheWrite   = "llm.token_count.prompt_details.cache_write"
	keyOutputTokens = "llm.token_count.completion"
	keyReasoning    = "llm.token_count.completion_details.reasoning"
	// OpenInference has no place for a schema that went in the prompt, nor for
	// a name that the provider's request leaves out.
	keyPromptSchema = "irisd.schema"
	keySchemaName   = "irisd.schema_name"
)

// A span is what matters here of an OTLP span.
type span struct {
	traceID, id, parentID string // hexadecimal
	name                  string
	start, end            uint64 // Unix nanoseconds
	failed                bool
	failure               string
	attributes            attributes
}

// attributes hold a span's scalar values as text.
type attributes map[string]string

// first returns the first of the keys' values that is not empty.
func (a attributes) first(keys ...string) string {
	for _, key := range keys {
		if a[key] != "" {
			return a[key]
		}
	}
	return ""
}

func (a attributes) count(keys ...string) int {
	if n, err := strconv.ParseFloat(a.first(keys...), 64); err == nil && n > 0 && n < 1<<31 {
		return int(n)
	}
	return 0
}

// list undoes the flattening of a list into keys like PREFIX.0.NAME, and says
// whether any index is missing.
func (a attributes) list(prefix string) (items []attributes, gaps bool) {
	prefix += "."
	byIndex := map[int]attributes{}
	for key, value := range a {
		rest, found := strings.CutPrefix(key, prefix)
		if !found {
			continue
		}
		digits, name, _ := strings.Cut(rest, ".")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 {
			if byIndex[i] == nil {
				byIndex[i] = attributes{}
			}
			byIndex[i][name] = value
		}
	}
	for want, i := range slices.Sorted(maps.Keys(byIndex)) {
		items = append(items, byIndex[i])
		gaps = i != want
	}
	return items, gaps
}

// A convention is a way to describe a model call. The later ones here are richer.
type convention int

const (
	notACall convention = iota
	genAI               // OpenTelemetry's gen_ai.*, which SDKs emit themselves
	openInference
)

func (s *span) convention() convention {
	switch kind := s.attributes[keyKind]; {
	case strings.EqualFold(kind, "LLM"):
		return openInference
	case kind != "":
		return notACall
	case s.attributes.first(keyModel, keyParameters) != "":
		// A span with too many attributes loses some, and its kind may be one.
		return openInference
	}
	switch s.attributes.first("gen_ai.operation.name", "llm.request.type") {
	case "chat", "generate_content", "text_completion", "completion":
		return genAI
	}
	return notACall
}

// modelSpans returns one span for each model call. A call may have been
// exported twice, or be described by spans inside one another: a framework's,
// an instrumentor's and the SDK's own. Of those, the innermost of the richest
// convention is kept, since it is the nearest to what was sent.
func modelSpans(spans []*span) []*span {
	byID := spanIndex{}
	repeats := map[*span]bool{}
	for _, s := range spans {
		id := identity{s.traceID, s.id}
		if earlier := byID[id]; earlier != nil {
			repeats[s] = earlier.start == s.start && maps.Equal(earlier.attributes, s.attributes)
		} else if s.id != "" {
			byID[id] = s
		}
	}
	calls := slices.DeleteFunc(spans, func(s *span) bool { return repeats[s] || s.convention() == notACall })
	for _, inner := range calls {
		switch outer := byID.outerCall(inner); {
		case outer == nil || outer == inner:
		case repeats[inner] && byID.outerCall(outer) == inner:
			// Each is the other's parent, and one of them must stay.
		case outer.convention() > inner.convention():
			repeats[inner] = true
		default:
			repeats[outer] = true
		}
	}
	return slices.DeleteFunc(calls, func(s *span) bool { return repeats[s] })
}

type identity struct{ trace, span string }

type spanIndex map[identity]*span

// outerCall returns the model call around a span, or nil. Only spans of no
// OpenInference kind, such as an HTTP client's, may lie between the two.
func (x spanIndex) outerCall(s *span) *span {
	const mostBetween = 8 // this also ends a cycle of parents
	for range mostBetween {
		s = x[identity{s.traceID, s.parentID}]
		if s == nil || s.convention() != notACall {
			return s
		}
		if s.attributes[keyKind] != "" {
			break
		}
	}
	return nil
}

func timeOf(nanoseconds uint64) time.Time {
	if nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(int64(nanoseconds/1e9), int64(nanoseconds%1e9)).UTC()
}

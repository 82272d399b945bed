package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
)

// decodeJSON reads export requests that follow one another, or lie in an array.
// It finds the spans itself, since older exporters name the lists around them
// otherwise, and leaves each span to protojson.
func decodeJSON(text string) ([]*span, error) {
	var d jsonDecoder
	stream := json.NewDecoder(strings.NewReader(text))
	for d.err == nil {
		var raw json.RawMessage
		rest := strings.TrimLeft(text[stream.InputOffset():], " \t\r\n")
		err := stream.Decode(&raw)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			line := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
			return nil, fmt.Errorf("the trace's JSON from line %d is broken (%w); mend it, or export it again", line, err)
		}
		if value := gjson.ParseBytes(raw); value.IsArray() {
			d.each(value, "the export requests", d.request)
		} else {
			d.request(value)
		}
	}
	return d.spans, d.err
}

// A jsonDecoder gathers spans until its first error.
type jsonDecoder struct {
	spans []*span
	err   error
}

// each visits a list of objects, which may be absent.
func (d *jsonDecoder) each(list gjson.Result, what string, visit func(gjson.Result)) {
	if list.Type == gjson.Null {
		return
	}
	list.ForEach(func(_, item gjson.Result) bool {
		if list.IsArray() && item.IsObject() {
			visit(item)
		} else {
			d.err = fmt.Errorf("in the trace, %s are not a list of objects; %s", what, exportAdvice)
		}
		return d.err == nil
	})
}

func (d *jsonDecoder) request(request gjson.Result) {
	resources := field(request, "resourceSpans", "resource_spans", "batches")
	if !resources.Exists() {
		d.err = errors.New(`the JSON has no "resourceSpans", so it is not a trace; ` + exportAdvice)
	}
	d.each(resources, "the resourceSpans", func(resource gjson.Result) {
		scopes := field(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans")
		d.each(scopes, "the scopeSpans", func(scope gjson.Result) {
			d.each(scope.Get("spans"), "the spans", func(value gjson.Result) { d.err = d.addSpan(value.Raw) })
		})
	})
}

func (d *jsonDecoder) addSpan(text string) error {
	switch {
	case len(d.spans) == maxSpans:
		return errTooManySpans
	case len(text) > maxDecoded && measure(text).values > maxDecoded:
		return errTooManyValues
	}
	var message tracepb.Span
	reader := protojson.UnmarshalOptions{DiscardUnknown: true}
	err := reader.Unmarshal([]byte(text), &message)
	if err != nil {
		err = reader.Unmarshal(mendJSON(text), &message)
	}
	if err != nil {
		return fmt.Errorf("span %d of the trace is not valid (%w); %s", len(d.spans)+1, err, exportAdvice)
	}
	s, err := spanOf(&message)
	d.spans = append(d.spans, s)
	return err
}

// mendJSON replaces the half of a surrogate pair that JavaScript leaves when it
// cuts a long attribute. Protojson refuses that, but encoding/json does not.
func mendJSON(valid string) []byte {
	decoder := json.NewDecoder(strings.NewReader(valid))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value)
	return []byte(marshal(value))
}

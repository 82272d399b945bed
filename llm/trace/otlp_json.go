package trace

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// decodeJSON reads export requests that follow one another, or lie in an array.
func decodeJSON(text string) ([]*span, error) {
	var d jsonDecoder
	for stream := json.NewDecoder(strings.NewReader(text)); d.err == nil; {
		var raw json.RawMessage
		rest := strings.TrimLeft(text[stream.InputOffset():], " \t\r\n")
		if err := stream.Decode(&raw); errors.Is(err, io.EOF) {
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

// field returns the value at the first of the paths that has one.
func field(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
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
			d.each(scope.Get("spans"), "the spans", d.span)
		})
	})
}

func (d *jsonDecoder) span(value gjson.Result) {
	if len(d.spans) == maxSpans {
		d.err = errTooManySpans
		return
	}
	s := &span{}
	value.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "traceId", "trace_id":
			s.traceID = hexID(value.Str)
		case "spanId", "span_id":
			s.id = hexID(value.Str)
		case "parentSpanId", "parent_span_id":
			s.parentID = hexID(value.Str)
		case "name":
			s.name = value.Str
		case "startTimeUnixNano", "start_time_unix_nano":
			s.start = value.Uint()
		case "endTimeUnixNano", "end_time_unix_nano":
			s.end = value.Uint()
		case "status":
			code := value.Get("code")
			s.failed, s.failure = code.Int() == statusError || code.Str == "STATUS_CODE_ERROR", value.Get("message").Str
		case "attributes":
			s.attributes = d.attributes(value)
		}
		return d.err == nil
	})
	d.spans = append(d.spans, s)
}

func (d *jsonDecoder) attributes(list gjson.Result) attributes {
	a := attributes{}
	d.each(list, "a span's attributes", func(pair gjson.Result) {
		// A value is an object of one member, which is named for its type.
		if value := pair.Get("value.*"); value.Type != gjson.JSON {
			a[pair.Get("key").Str] = value.String()
		}
		if len(a) > maxAttributes {
			d.err = errTooManyAttributes
		}
	})
	return a
}

// hexID accepts base64 too, which protobuf's own JSON encoders write.
func hexID(id string) string {
	if raw, err := base64.StdEncoding.DecodeString(id); err == nil && strings.HasSuffix(id, "=") {
		return hex.EncodeToString(raw)
	}
	return strings.ToLower(id)
}

// An object is a JSON object to be written.
type object = map[string]any

// encodeJSON returns an export request as one line.
func encodeJSON(spans ...*span) []byte {
	list := []object{}
	for _, s := range spans {
		status := object{"code": s.status()}
		if s.failed {
			status["message"] = s.failure
		}
		list = append(list, object{
			"traceId": s.traceID, "spanId": s.id, "name": s.name, "kind": kindClient, "status": status,
			"startTimeUnixNano": strconv.FormatUint(s.start, 10),
			"endTimeUnixNano":   strconv.FormatUint(s.end, 10),
			"attributes":        jsonAttributes(s.attributes),
		})
	}
	return []byte(marshal(object{"resourceSpans": []object{{
		"resource":   object{"attributes": jsonAttributes(resource)},
		"scopeSpans": []object{{"scope": object{"name": producer}, "spans": list}},
	}}}) + "\n")
}

func jsonAttributes(a attributes) (list []object) {
	for _, key := range a.keys() {
		kind := "stringValue"
		if isCount(key) {
			kind = "intValue"
		}
		list = append(list, object{"key": key, "value": object{kind: a[key]}})
	}
	return list
}

// marshal takes only values that JSON can hold.
func marshal(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

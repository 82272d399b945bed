package trace

// This file converts between spans and OTLP's messages. It uses TracesData, which
// has the same wire form as an export request, whose package would pull in gRPC.

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const (
	producer    = "irisd"
	traceIDSize = 16
	spanIDSize  = 8
)

// spanOf keeps what matters of an OTLP span.
func spanOf(message *tracepb.Span) (*span, error) {
	s := &span{
		traceID: hexID(message.TraceId), id: hexID(message.SpanId), parentID: hexID(message.ParentSpanId),
		name: message.Name, start: message.StartTimeUnixNano, end: message.EndTimeUnixNano,
		failed: message.Status.GetCode() == tracepb.Status_STATUS_CODE_ERROR, failure: message.Status.GetMessage(),
		attributes: attributes{},
	}
	for _, pair := range message.Attributes {
		switch value := pair.Value.GetValue().(type) {
		case *commonpb.AnyValue_StringValue:
			s.attributes[pair.Key] = value.StringValue
		case *commonpb.AnyValue_IntValue:
			s.attributes[pair.Key] = strconv.FormatInt(value.IntValue, 10)
		case *commonpb.AnyValue_DoubleValue:
			s.attributes[pair.Key] = strconv.FormatFloat(value.DoubleValue, 'f', -1, 64)
		}
	}
	if len(message.Attributes) > maxAttributes {
		return nil, errTooManyAttributes
	}
	return s, nil
}

// hexID spells an id in hexadecimal. OTLP's JSON has it so already, but protojson
// takes those digits for base64, which gives an id half as long again.
func hexID(id []byte) string {
	if len(id) == traceIDSize*3/2 || len(id) == spanIDSize*3/2 {
		return strings.ToLower(base64.StdEncoding.EncodeToString(id))
	}
	return hex.EncodeToString(id)
}

// encodeProto returns an export request as protobuf.
func encodeProto(spans ...*span) []byte {
	data, _ := proto.Marshal(exportRequest(spans, hex.DecodeString)) // only invalid UTF-8 could fail
	return data
}

// encodeJSON returns an export request as one line. Since protojson writes bytes
// in base64, it is given those whose base64 is the hexadecimal id.
func encodeJSON(spans ...*span) []byte {
	request := exportRequest(spans, base64.StdEncoding.DecodeString)
	data, _ := protojson.MarshalOptions{UseEnumNumbers: true}.Marshal(request) // only invalid UTF-8 could fail
	var line bytes.Buffer
	_ = json.Compact(&line, data) // protojson varies its spaces on purpose
	return append(line.Bytes(), '\n')
}

// exportRequest holds spans whose ids are valid.
func exportRequest(spans []*span, idBytes func(string) ([]byte, error)) *tracepb.TracesData {
	scope := &tracepb.ScopeSpans{Scope: &commonpb.InstrumentationScope{Name: producer}}
	for _, s := range spans {
		message := &tracepb.Span{
			Name: validText(s.name), Kind: tracepb.Span_SPAN_KIND_CLIENT,
			StartTimeUnixNano: s.start, EndTimeUnixNano: s.end, Attributes: s.attributes.pairs(),
			Status: &tracepb.Status{Code: tracepb.Status_STATUS_CODE_OK},
		}
		message.TraceId, _ = idBytes(s.traceID)
		message.SpanId, _ = idBytes(s.id)
		if s.failed {
			message.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_ERROR, Message: validText(s.failure)}
		}
		scope.Spans = append(scope.Spans, message)
	}
	// Phoenix files spans under the project's name.
	owner := attributes{"service.name": producer, "openinference.project.name": producer}
	return &tracepb.TracesData{ResourceSpans: []*tracepb.ResourceSpans{{
		Resource:   &resourcepb.Resource{Attributes: owner.pairs()},
		ScopeSpans: []*tracepb.ScopeSpans{scope},
	}}}
}

// pairs lists attributes by key, with counts of tokens as numbers.
func (a attributes) pairs() (pairs []*commonpb.KeyValue) {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		value := &commonpb.AnyValue{Value: &commonpb.AnyValue_StringValue{StringValue: validText(a[key])}}
		if strings.HasPrefix(key, "llm.token_count.") {
			value.Value = &commonpb.AnyValue_IntValue{IntValue: int64(a.count(key))}
		}
		pairs = append(pairs, &commonpb.KeyValue{Key: key, Value: value})
	}
	return pairs
}

func validText(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

// rejectedSpans reads partial_success.rejected_spans from an export response. Each
// is the first field of its message, so the standard wrappers can stand for them.
func rejectedSpans(response []byte) int64 {
	var partialSuccess wrapperspb.BytesValue
	var rejected wrapperspb.Int64Value
	if proto.Unmarshal(response, &partialSuccess) != nil || proto.Unmarshal(partialSuccess.Value, &rejected) != nil {
		return 0
	}
	return rejected.Value
}

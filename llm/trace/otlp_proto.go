package trace

import (
	"encoding/hex"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of OTLP's messages, each named for its message and its field.
const (
	requestResourceSpans    = 1
	resourceSpansResource   = 1
	resourceSpansScopeSpans = 2
	resourceAttributes      = 1
	scopeSpansScope         = 1
	scopeSpansSpans         = 2
	scopeName               = 1

	spanTraceID    = 1
	spanID         = 2
	spanParentID   = 4
	spanName       = 5
	spanKind       = 6
	spanStart      = 7
	spanEnd        = 8
	spanAttributes = 9
	spanStatus     = 15

	statusMessage = 2
	statusCode    = 3
	pairKey       = 1
	pairValue     = 2
	valueString   = 1
	valueInt      = 3
	valueDouble   = 4

	responsePartialSuccess = 1
	partialSuccessRejected = 1
)

// Values of OTLP's enumerations.
const (
	kindClient  = 3
	statusOK    = 1
	statusError = 2
)

// decodeProto reads an export request. Several, joined, are one to protobuf.
func decodeProto(request []byte) ([]*span, error) {
	var d protoDecoder
	var spans []*span
	for resource := range d.messages(request, requestResourceSpans) {
		for scope := range d.messages(resource, resourceSpansScopeSpans) {
			for message := range d.messages(scope, scopeSpansSpans) {
				if spans = append(spans, d.span(message)); len(spans) > maxSpans {
					return nil, errTooManySpans
				}
			}
		}
	}
	return spans, d.err
}

// A protoDecoder yields nothing after its first error.
type protoDecoder struct{ err error }

// A protoValue has bytes or a number, as its wire type decides.
type protoValue struct {
	bytes  []byte
	number uint64
}

func (d *protoDecoder) fields(message []byte) iter.Seq2[protowire.Number, protoValue] {
	return func(yield func(protowire.Number, protoValue) bool) {
		for rest := message; len(rest) > 0 && d.err == nil; {
			number, value, size := consumeField(rest)
			if size < 0 {
				d.err = fmt.Errorf("the trace's protobuf is cut short or damaged; %s", exportAdvice)
			} else if rest = rest[size:]; !yield(number, value) {
				return
			}
		}
	}
}

// consumeField returns a negative size for anything but a whole field of OTLP,
// which has no groups.
func consumeField(data []byte) (number protowire.Number, value protoValue, size int) {
	number, kind, tag := protowire.ConsumeTag(data)
	if tag < 0 {
		return 0, value, tag
	}
	switch data = data[tag:]; kind {
	case protowire.BytesType:
		value.bytes, size = protowire.ConsumeBytes(data)
	case protowire.VarintType:
		value.number, size = protowire.ConsumeVarint(data)
	case protowire.Fixed64Type:
		value.number, size = protowire.ConsumeFixed64(data)
	case protowire.Fixed32Type:
		_, size = protowire.ConsumeFixed32(data)
	}
	if size <= 0 {
		return 0, value, -1
	}
	return number, value, tag + size
}

// messages yields the values of a repeated field.
func (d *protoDecoder) messages(message []byte, want protowire.Number) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for number, value := range d.fields(message) {
			if number == want && !yield(value.bytes) {
				return
			}
		}
	}
}

// get returns the value of a single field.
func (d *protoDecoder) get(message []byte, want protowire.Number) (last protoValue) {
	for number, value := range d.fields(message) {
		if number == want {
			last = value
		}
	}
	return last
}

func (d *protoDecoder) span(message []byte) *span {
	s := &span{attributes: attributes{}}
	for number, value := range d.fields(message) {
		switch number {
		case spanTraceID:
			s.traceID = hex.EncodeToString(value.bytes)
		case spanID:
			s.id = hex.EncodeToString(value.bytes)
		case spanParentID:
			s.parentID = hex.EncodeToString(value.bytes)
		case spanName:
			s.name = validText(value.bytes)
		case spanStart:
			s.start = value.number
		case spanEnd:
			s.end = value.number
		case spanStatus:
			s.failed = d.get(value.bytes, statusCode).number == statusError
			s.failure = validText(d.get(value.bytes, statusMessage).bytes)
		case spanAttributes:
			key := string(d.get(value.bytes, pairKey).bytes)
			if s.attributes[key] = d.scalar(d.get(value.bytes, pairValue).bytes); len(s.attributes) > maxAttributes {
				d.err = errTooManyAttributes
			}
		}
	}
	return s
}

func (d *protoDecoder) scalar(anyValue []byte) string {
	for number, value := range d.fields(anyValue) {
		switch number {
		case valueString:
			return validText(value.bytes)
		case valueInt:
			return strconv.FormatInt(int64(value.number), 10)
		case valueDouble:
			return strconv.FormatFloat(math.Float64frombits(value.number), 'f', -1, 64)
		}
	}
	return ""
}

func validText(raw []byte) string { return strings.ToValidUTF8(string(raw), "\ufffd") }

// A protoMessage is built by appending fields to it.
type protoMessage []byte

func (m protoMessage) bytes(number protowire.Number, value []byte) protoMessage {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), value)
}

// text mends invalid UTF-8, for which a collector would refuse a whole request.
func (m protoMessage) text(number protowire.Number, value string) protoMessage {
	return m.bytes(number, []byte(validText([]byte(value))))
}

func (m protoMessage) varint(number protowire.Number, value uint64) protoMessage {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), value)
}

func (m protoMessage) fixed64(number protowire.Number, value uint64) protoMessage {
	return protowire.AppendFixed64(protowire.AppendTag(m, number, protowire.Fixed64Type), value)
}

func (m protoMessage) attributes(number protowire.Number, a attributes) protoMessage {
	for _, key := range a.keys() {
		value := protoMessage{}.text(valueString, a[key])
		if isCount(key) {
			value = protoMessage{}.varint(valueInt, uint64(a.count(key)))
		}
		m = m.bytes(number, protoMessage{}.text(pairKey, key).bytes(pairValue, value))
	}
	return m
}

// encodeProto returns an export request of one span, whose ids must be valid.
func encodeProto(s *span) []byte {
	traceID, _ := hex.DecodeString(s.traceID)
	id, _ := hex.DecodeString(s.id)
	message := protoMessage{}.
		bytes(spanTraceID, traceID).bytes(spanID, id).text(spanName, s.name).varint(spanKind, kindClient).
		fixed64(spanStart, s.start).fixed64(spanEnd, s.end).attributes(spanAttributes, s.attributes).
		bytes(spanStatus, protoMessage{}.text(statusMessage, s.failure).varint(statusCode, s.status()))
	scope := protoMessage{}.bytes(scopeSpansScope, protoMessage{}.text(scopeName, producer)).bytes(scopeSpansSpans, message)
	return protoMessage{}.bytes(requestResourceSpans, protoMessage{}.
		bytes(resourceSpansResource, protoMessage{}.attributes(resourceAttributes, resource)).
		bytes(resourceSpansScopeSpans, scope))
}

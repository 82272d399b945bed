package trace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf8"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var errBrokenProto = errors.New("the trace's protobuf is cut short or damaged; " + exportAdvice)

// decodeProto reads an export request. Protobuf reads several in a row as one.
func decodeProto(data []byte) ([]*span, error) {
	var request tracepb.TracesData
	data = bytes.Clone(data)
	if err := new(wireCheck).message(data, request.ProtoReflect().Descriptor(), 0); err != nil {
		return nil, err
	}
	if proto.Unmarshal(data, &request) != nil {
		return nil, errBrokenProto
	}
	var spans []*span
	for _, resource := range request.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			for _, message := range scope.Spans {
				s, err := spanOf(message)
				if err != nil {
					return nil, err
				}
				spans = append(spans, s)
			}
		}
	}
	return spans, nil
}

// A wireCheck prepares protobuf for proto.Unmarshal. It applies the limits first,
// because an empty message takes two bytes on the wire and a hundred in memory.
// It also mends text in place, because one bad byte would fail the whole trace.
type wireCheck struct{ spans, messages int }

func (c *wireCheck) message(data []byte, kind protoreflect.MessageDescriptor, depth int) error {
	c.messages++
	if kind.Name() == "Span" {
		c.spans++
	}
	switch {
	case c.spans > maxSpans:
		return errTooManySpans
	case c.messages > maxDecoded || depth > protowire.DefaultRecursionLimit:
		return errTooManyValues
	}
	for len(data) > 0 {
		number, wireType, size := protowire.ConsumeField(data)
		if size < 0 {
			return errBrokenProto
		}
		if field := kind.Fields().ByNumber(number); field != nil && wireType == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(data)
			content, _ := protowire.ConsumeBytes(data[tagSize:])
			switch field.Kind() {
			case protoreflect.StringKind:
				mendUTF8(content)
			case protoreflect.MessageKind:
				if err := c.message(content, field.Message(), depth+1); err != nil {
					return err
				}
			}
		}
		data = data[size:]
	}
	return nil
}

// mendUTF8 overwrites each invalid byte with a question mark.
func mendUTF8(text []byte) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			text[0] = '?'
		}
		text = text[size:]
	}
}

// unframe joins messages that each follow a four-byte length, as the
// OpenTelemetry Collector writes them. Other data is returned as it is.
func unframe(data []byte) []byte {
	var joined []byte
	for rest := data; len(rest) > 4; {
		size := int64(binary.BigEndian.Uint32(rest))
		rest = rest[4:]
		if size == 0 || size > int64(len(rest)) || rest[0] != firstProtoTag {
			break
		}
		joined = append(joined, rest[:size]...)
		rest = rest[size:]
		if len(rest) == 0 {
			return joined
		}
	}
	return data
}

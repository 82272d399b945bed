package trace

// This file recognises the format of a trace by its content.

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"irisd/internal/text/decode"
)

const exportAdvice = "export it as OTLP in JSON, JSON Lines or protobuf"

// firstProtoTag begins an export request in protobuf. In text it is a line feed.
const firstProtoTag = '\n'

var (
	errTooLarge          = fmt.Errorf("the trace is larger than %d MiB; split it", MaxSize>>20)
	errTooManySpans      = fmt.Errorf("the trace has more than %d spans; split it", maxSpans)
	errTooManyValues     = fmt.Errorf("the trace has more than %d values, or nests them too deeply; split it", maxDecoded)
	errTooManyAttributes = fmt.Errorf("a span has more than %d attributes; remove it from the trace", maxAttributes)
)

func decodeSpans(data []byte) ([]*span, error) {
	if len(data) <= MaxSize && bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		var err error
		data, err = gunzip(data)
		if err != nil {
			return nil, fmt.Errorf("the trace's gzip data is damaged (%w); copy or export it again", err)
		}
	}
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the trace is empty; " + exportAdvice)
	}
	// Protobuf may begin with a line feed and a brace, as JSON may, so only parsing
	// tells them apart.
	var protoErr error
	if message := unframe(data); message[0] == firstProtoTag {
		spans, err := decodeProto(message)
		if err == nil {
			return spans, nil
		}
		protoErr = err
	}
	text, _, _ := decode.Text(data) // binary data gives no text
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return decodeJSON(text)
	}
	if protoErr != nil {
		return nil, protoErr
	}
	return nil, errors.New("the trace is neither JSON nor protobuf; " + exportAdvice)
}

func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, MaxSize+1))
}

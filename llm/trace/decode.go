package trace

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"irisd/internal/text/decode"
)

const exportAdvice = "export it as OTLP in JSON, JSON Lines or protobuf"

var (
	errTooLarge          = fmt.Errorf("the trace is larger than %d MiB; split it", MaxSize>>20)
	errTooManySpans      = fmt.Errorf("the trace has more than %d spans; split it", maxSpans)
	errTooManyAttributes = fmt.Errorf("a span has more than %d attributes; remove it from the trace", maxAttributes)
)

// decodeSpans tells the format of data from its content.
func decodeSpans(data []byte) ([]*span, error) {
	if len(data) <= MaxSize && bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		var err error
		if data, err = gunzip(data); err != nil {
			return nil, fmt.Errorf("the trace's gzip data is damaged (%w); copy or export it again", err)
		}
	}
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the trace is empty; " + exportAdvice)
	}
	// Protobuf's first tag is a line feed, and the length after it may be a
	// brace, so only parsing tells it from JSON.
	var protoErr error
	if message := unframe(data); message[0] == '\n' {
		spans, err := decodeProto(message)
		if err == nil {
			return spans, nil
		}
		protoErr = err
	}
	text := asText(data)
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

// unframe joins messages that each follow a four-byte length, as the
// OpenTelemetry Collector writes them. Other data is returned as it is.
func unframe(data []byte) []byte {
	var joined []byte
	for rest := data; len(rest) > 4; {
		size := int64(binary.BigEndian.Uint32(rest))
		if rest = rest[4:]; size > int64(len(rest)) || rest[0] != '\n' || size == 0 {
			break
		}
		if joined, rest = append(joined, rest[:size]...), rest[size:]; len(rest) == 0 {
			return joined
		}
	}
	return data
}

// asText returns data as UTF-8, or "" if it is not text.
func asText(data []byte) string {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	text, _, err := decode.Text(data)
	if err != nil {
		return ""
	}
	return text
}

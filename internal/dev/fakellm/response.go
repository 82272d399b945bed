package fakellm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
)

const invalidRequest = "invalid_request_error"

// A failure is an HTTP error in some protocol's words.
type failure struct {
	status int
	body   object
	hint   bool // whether it has a header that asks for a short wait
}

func (f *failure) write(w http.ResponseWriter) {
	if f.hint {
		w.Header().Set("Retry-After-Ms", "1")
	}
	write(w, f.status, encode(f.body))
}

// deliver sends a success, unless a fault comes in its way.
func (s *Server) deliver(x exchange, fault Fault, model string, success object) {
	body := encode(success)
	switch fault {
	case 0, Truncated, Refused:
		write(x.w, http.StatusOK, body)
	case Hang:
		select {
		case <-x.r.Context().Done():
		case <-s.ended:
		}
		panic(http.ErrAbortHandler)
	case BrokenJSON, CutConnection:
		if fault == CutConnection {
			// net/http closes a connection that got less than was promised.
			x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		}
		write(x.w, http.StatusOK, body[:len(body)/2])
	default:
		f := x.fault(fault, model)
		if x.protocol == (openAI{}) && s.currentQuirks().ErrorsIn200 {
			inner := maps.Clone(f.body["error"].(object))
			inner["code"] = f.status
			f.status, f.body = http.StatusOK, object{"error": inner}
		}
		f.write(x.w)
	}
}

// decode reads JSON, and rejects a field that is not declared.
func decode(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("cannot parse the request: %w", err)
	}
	return nil
}

func encode(body object) []byte {
	data, err := json.Marshal(body)
	if err != nil {
		panic(err) // bodies hold only plain data and valid JSON
	}
	return data
}

func write(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client may leave early
}

package fakellm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
)

const invalidRequest = "invalid_request_error"

func writeResponse(w http.ResponseWriter, call Call, res Response) {
	switch res.Fault {
	case Overflow:
		writeError(w, http.StatusBadRequest, invalidRequest, "context_length_exceeded", "The messages exceed this model's maximum context length.")
	case RateLimited:
		w.Header().Set("Retry-After-Ms", "1")
		writeError(w, http.StatusTooManyRequests, "requests", "rate_limit_exceeded", "Rate limit reached.")
	case ServerError:
		w.Header().Set("Retry-After-Ms", "1")
		writeError(w, http.StatusInternalServerError, "server_error", "", "The server had an error.")
	case NoCredit:
		writeError(w, http.StatusTooManyRequests, "insufficient_quota", "insufficient_quota", "The quota is used up.")
	case UnknownModel:
		writeError(w, http.StatusNotFound, invalidRequest, "model_not_found", "The model `"+call.Model+"` does not exist.")
	case BrokenJSON, CutConnection:
		body := completion(call, res)
		if res.Fault == CutConnection {
			// net/http closes a connection that got less than was promised.
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		}
		write(w, http.StatusOK, body[:len(body)/2])
	default:
		write(w, http.StatusOK, completion(call, res))
	}
}

func completion(call Call, res Response) []byte {
	message := object{"role": "assistant", "content": res.Text, "refusal": nil}
	if res.Fault == Refused {
		message["content"], message["refusal"] = nil, "I cannot help with that."
	}
	finish := "stop"
	if res.Fault == Truncated {
		finish = "length"
	}
	input := cmp.Or(res.Input, estimate(len(call.System)+len(call.User)+len(call.Schema)))
	output := cmp.Or(res.Output, estimate(len(res.Text)))
	return encode(object{
		"id": "chatcmpl-fake", "object": "chat.completion", "created": 0, "model": call.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output,
			"prompt_tokens_details": object{"cached_tokens": res.CachedInput},
		},
	})
}

// estimate counts a token for every four bytes, rounding up.
func estimate(size int) int { return (size + 3) / 4 }

func writeError(w http.ResponseWriter, status int, kind, code, message string) {
	failure := object{"message": message, "type": kind, "param": nil, "code": nil}
	if code != "" {
		failure["code"] = code
	}
	write(w, status, encode(object{"error": failure}))
}

func encode(body object) []byte {
	data, err := json.Marshal(body)
	if err != nil {
		panic(err) // bodies hold only strings and integers
	}
	return data
}

func write(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client may leave early
}

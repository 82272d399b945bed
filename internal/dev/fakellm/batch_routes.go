package fakellm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const chatPath = "/v1/chat/completions"

func (s *Server) uploadFile(x exchange) {
	x.r.Body = io.NopCloser(bytes.NewReader(x.body))
	file, header, err := x.r.FormFile("file")
	if err != nil || x.r.FormValue("purpose") != "batch" || !strings.HasSuffix(header.Filename, ".jsonl") {
		x.invalid("expected a .jsonl file with the purpose 'batch'").write(x.w)
		return
	}
	defer file.Close()
	data, _ := io.ReadAll(file) // it is in memory
	s.mu.Lock()
	id := fmt.Sprint("file-", len(s.files)+1)
	if s.files == nil {
		s.files = map[string][]byte{}
	}
	s.files[id] = data
	s.mu.Unlock()
	write(x.w, http.StatusOK, encode(object{"id": id, "object": "file", "bytes": len(data), "filename": header.Filename, "purpose": "batch"}))
}

func (s *Server) createOpenAIJob(x exchange) {
	var req struct {
		File     string `json:"input_file_id"`
		Window   string `json:"completion_window"`
		Endpoint string
	}
	if decode(x.body, &req) != nil || req.Window != "24h" || req.Endpoint != chatPath {
		x.invalid("expected an input_file_id, an endpoint and the completion_window '24h'").write(x.w)
		return
	}
	s.mu.Lock()
	file := s.files[req.File]
	s.mu.Unlock()
	var items []item
	for data := range bytes.Lines(file) {
		var line struct {
			ID          string `json:"custom_id"`
			Method, URL string
			Body        json.RawMessage
		}
		if decode(data, &line) != nil || line.Method != http.MethodPost || line.URL != req.Endpoint {
			x.invalid("a line of the file is not a request to the endpoint").write(x.w)
			return
		}
		items = append(items, item{line.ID, line.Body})
	}
	s.create(x, "", items, openAIJob)
}

// openAIFiles returns the lines of a job's two files, by their IDs' endings.
func openAIFiles(j job) (files map[string][]object, expired bool) {
	files = map[string][]object{}
	for _, r := range j.results {
		line, file := object{"id": "batch_req_fake", "custom_id": r.id, "response": nil, "error": nil}, "error"
		switch {
		case r.success != nil:
			line["response"], file = object{"status_code": http.StatusOK, "body": r.success}, "output"
		case r.failure != nil:
			line["response"] = object{"status_code": r.failure.status, "body": r.failure.body}
		default:
			line["error"], expired = object{"code": "batch_expired", "message": "The completion window ended first."}, true
		}
		files[file] = append(files[file], line)
	}
	return files, expired
}

func openAIJob(j job) object {
	body := object{"id": j.id, "object": "batch", "endpoint": chatPath, "status": "in_progress", "errors": nil, "output_file_id": nil, "error_file_id": nil}
	files, expired := openAIFiles(j)
	for name := range files {
		body[name+"_file_id"] = j.id + "-" + name
	}
	if expired {
		body["status"] = "expired"
	} else if j.done {
		body["status"] = "completed"
	}
	return body
}

func (s *Server) showOpenAIJob(x exchange) {
	if j, ok := s.find(x.protocol, x.r.PathValue("id")); ok {
		write(x.w, http.StatusOK, encode(openAIJob(j)))
	} else {
		openAIFailure(http.StatusNotFound, invalidRequest, "", "No batch found with that id.").write(x.w)
	}
}

func (s *Server) downloadFile(x exchange) {
	id, name, _ := strings.Cut(x.r.PathValue("id"), "-")
	j, _ := s.find(x.protocol, id)
	if files, _ := openAIFiles(j); files[name] != nil {
		write(x.w, http.StatusOK, jsonLines(files[name]))
	} else {
		openAIFailure(http.StatusNotFound, invalidRequest, "", "No such file.").write(x.w)
	}
}

func (s *Server) createAnthropicJob(x exchange) {
	var req struct {
		Requests []struct {
			ID     string `json:"custom_id"`
			Params json.RawMessage
		}
	}
	if err := decode(x.body, &req); err != nil {
		x.invalid(err.Error()).write(x.w)
		return
	}
	var items []item
	for _, r := range req.Requests {
		if !schemaName.MatchString(r.ID) {
			x.invalid("custom_id: must match " + schemaName.String()).write(x.w)
			return
		}
		items = append(items, item{r.ID, r.Params})
	}
	s.create(x, "", items, func(j job) object { return anthropicJob(j, x.r.Host) })
}

func anthropicJob(j job, host string) object {
	body := object{"id": j.id, "type": "message_batch", "processing_status": "in_progress", "results_url": nil}
	if j.done {
		body["processing_status"], body["results_url"] = "ended", "http://"+host+"/v1/messages/batches/"+j.id+"/results"
	}
	return body
}

func (s *Server) showAnthropicJob(x exchange) {
	if j, ok := s.find(x.protocol, x.r.PathValue("id")); ok {
		write(x.w, http.StatusOK, encode(anthropicJob(j, x.r.Host)))
	} else {
		anthropicFailure(http.StatusNotFound, "not_found_error", "No such message batch.").write(x.w)
	}
}

func (s *Server) showAnthropicResults(x exchange) {
	j, _ := s.find(x.protocol, x.r.PathValue("id"))
	if !j.done {
		anthropicFailure(http.StatusNotFound, "not_found_error", "The message batch has no results.").write(x.w)
		return
	}
	var lines []object
	for _, r := range j.results {
		outcome := object{"type": "expired"}
		if r.success != nil {
			outcome = object{"type": "succeeded", "message": r.success}
		} else if r.failure != nil {
			outcome = object{"type": "errored", "error": r.failure.body}
		}
		lines = append(lines, object{"custom_id": r.id, "result": outcome})
	}
	write(x.w, http.StatusOK, jsonLines(lines))
}

func (s *Server) createGeminiJob(x exchange, model string) {
	type entry struct {
		Request  json.RawMessage
		Metadata map[string]string
	}
	var req struct {
		Batch struct {
			DisplayName string
			InputConfig struct{ Requests struct{ Requests []entry } }
		}
	}
	if err := decode(x.body, &req); err != nil {
		x.invalid(err.Error()).write(x.w)
		return
	}
	var items []item
	for _, e := range req.Batch.InputConfig.Requests.Requests {
		items = append(items, item{e.Metadata["key"], e.Request})
	}
	s.create(x, model, items, geminiJob)
}

func geminiJob(j job) object {
	metadata := object{"model": "models/" + j.model, "state": "BATCH_STATE_PENDING"}
	body := object{"name": "batches/" + j.id, "metadata": metadata}
	if !j.done {
		return body
	}
	var responses []object
	metadata["state"] = "BATCH_STATE_SUCCEEDED"
	for _, r := range j.results {
		response := object{"metadata": object{"key": r.id}}
		switch {
		case r.success != nil:
			response["response"] = r.success
		case r.failure != nil:
			inner := r.failure.body["error"].(object)
			response["error"] = object{"code": rpcStatuses[r.failure.status].number, "message": inner["message"], "details": inner["details"]}
		default:
			metadata["state"] = "BATCH_STATE_EXPIRED"
			continue
		}
		responses = append(responses, response)
	}
	body["done"], metadata["output"] = true, object{"inlinedResponses": object{"inlinedResponses": responses}}
	return body
}

func (s *Server) showGeminiJob(x exchange) {
	if j, ok := s.find(x.protocol, x.r.PathValue("id")); ok {
		write(x.w, http.StatusOK, encode(geminiJob(j)))
	} else {
		geminiFailure(http.StatusNotFound, "Requested entity was not found.").write(x.w)
	}
}

package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	openai "github.com/sashabaranov/go-openai"
)

func (o *openAI) entry(id string, p *plan) any {
	return object{"custom_id": id, "method": http.MethodPost, "url": openai.BatchEndpointChatCompletions, "body": o.body(p)}
}

func (o *openAI) stage(ctx context.Context, entries []json.RawMessage) (call, error) {
	var lines []byte
	for _, entry := range entries {
		lines = append(append(lines, entry...), '\n')
	}
	api := openai.NewClientWithConfig(openai.ClientConfig{HTTPClient: o})
	file, err := api.CreateFileBytes(ctx, openai.FileBytesRequest{Name: "batch.jsonl", Bytes: lines, Purpose: openai.PurposeBatch})
	if failure, ok := errors.AsType[*sendError](err); ok {
		return call{}, failure.error
	}
	if err != nil || file.ID == "" {
		return call{}, o.garbled("it does not name the uploaded file")
	}
	return post("/batches", encode(object{
		"input_file_id": file.ID, "endpoint": openai.BatchEndpointChatCompletions, "completion_window": "24h",
	})), nil
}

// A sendError carries the endpoint's own error through go-openai.
type sendError struct{ error }

// Do is go-openai's HTTP client, which sends its uploads through the endpoint.
func (o *openAI) Do(req *http.Request) (*http.Response, error) {
	upload, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body, err := o.do(req.Context(), call{req.Method, req.URL.Path, req.Header.Get("Content-Type"), upload, maxBodyBytes})
	if err != nil {
		return nil, &sendError{err}
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
}

func (o *openAI) poll(ctx context.Context, id string) (jobState, error) {
	var job struct {
		Status     string
		InputFile  string `json:"input_file_id"`
		OutputFile string `json:"output_file_id"`
		ErrorFile  string `json:"error_file_id"`
		Errors     struct{ Data []json.RawMessage }
	}
	if err := o.decode(ctx, get("/batches/"+url.PathEscape(id)), &job); err != nil {
		return jobState{}, err
	}
	state := jobState{done: true, outcomes: map[string]outcome{}}
	if job.InputFile != "" {
		state.upload = "/files/" + url.PathEscape(job.InputFile)
	}
	switch job.Status {
	case "":
		return jobState{}, o.garbled("the job has no status")
	case "completed":
	case "expired", "cancelled":
		state.rest = &outcome{err: notRun(job.Status)}
	case "failed":
		state.rest = &outcome{err: notRun(job.Status)}
		if len(job.Errors.Data) > 0 {
			state.rest.err = openAIBatchError(job.Errors.Data[0])
		}
	default:
		return jobState{}, nil
	}
	for _, file := range []string{job.OutputFile, job.ErrorFile} {
		if file == "" {
			continue
		}
		lines, err := o.do(ctx, get("/files/"+url.PathEscape(file)+"/content"))
		if err != nil {
			return jobState{}, err
		}
		state.readLines(lines, openAIOutcome)
	}
	return state, nil
}

func openAIOutcome(line []byte) (id string, o outcome, err error) {
	var result struct {
		ID       string `json:"custom_id"`
		Response *struct {
			Status int `json:"status_code"`
			Body   json.RawMessage
		}
		Error json.RawMessage
	}
	if err := json.Unmarshal(line, &result); err != nil {
		return "", o, err
	}
	if result.Response == nil {
		o.err = openAIBatchError(result.Error)
	} else if r := rejectionIn(result.Response.Status, nil, result.Response.Body); r != nil {
		o.err = r
	} else {
		o.body = result.Response.Body
	}
	return result.ID, o, nil
}

// openAIBatchError reads an error that has a code but no HTTP status.
func openAIBatchError(body []byte) error {
	r := rejectionIn(http.StatusBadRequest, nil, body)
	switch {
	case r.hasCode("batch_expired"):
		return notRun("expired")
	case r.hasCode("batch_cancelled"):
		return notRun("cancelled")
	case r.hasCode("token_limit_exceeded", "rate_limit_exceeded"): // the queue is full
		r.status = http.StatusTooManyRequests
	case !r.isJSON || r.message == "" || r.hasCode("server_error", "internal_error", "request_timeout"):
		r.status = http.StatusInternalServerError
	}
	return r
}

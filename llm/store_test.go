package llm

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func TestRequestsAreNotToBeStored(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := fakellm.New(t, echo)
		c := tg.client(t, server)
		if _, err := c.Complete(t.Context(), question); err != nil {
			t.Fatal(err)
		}
		items, schemas := batchOf("a")
		collect(t, c, submit(t, c, items), schemas)
		if len(server.Calls()) != 2 {
			t.Fatalf("got %d calls", len(server.Calls()))
		}
		for _, call := range server.Calls() {
			if forbidden := call.Store != nil && !*call.Store; forbidden != (tg.provider != "anthropic") {
				t.Errorf("the server received %s", call.Body)
			}
		}
	})
}

func TestACompatibleServerMayRejectTheStoreField(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := fakellm.New(t, echo)
		server.SetQuirks(fakellm.Quirks{RejectStore: true})
		reply, err := tg.client(t, server).Complete(t.Context(), question)
		if err != nil || reply.Attempts != 1 || reply.Form != tg.form {
			t.Errorf("got %+v, %v", reply, err)
		}

		c := tg.client(t, server)
		items, schemas := batchOf("a")
		collect(t, c, submit(t, c, items), schemas)
		if result := collect(t, c, submit(t, c, items), schemas)["a"]; result.Err != nil || result.Reply.Form != tg.form {
			t.Errorf("the second batch gave %+v", result)
		}
	})
}

// strict returns a client of a server that answers every request with the field
// "store" with a rejection, and the warnings that the client gives.
func strict(t *testing.T, model, rejection, success string) (*Client, *[]string) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"store"`) {
			http.Error(w, rejection, http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, success)
	})
	var warnings []string
	c, _ := client(t, Config{Model: model, BaseURL: server.URL, Warn: func(w string) { warnings = append(warnings, w) }})
	return c, &warnings
}

func TestWordingsThatRejectTheStoreField(t *testing.T) {
	for _, rejection := range []string{
		`{"error":{"message":"Invalid JSON payload received. Unknown name \"store\": Cannot find field."}}`,
		`{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body","store"]}]}}`,
		`{"error":{"message":"not supported","param":"store"}}`,
		`the schema allows no property store`,
		`unknown field in the request`,
	} {
		c, warnings := strict(t, "openai:m", rejection, `{"choices":[{"message":{"content":"{}"},"finish_reason":"stop"}]}`)
		if reply, err := c.Complete(t.Context(), question); err != nil || reply.Form != "native" || len(*warnings) != 1 {
			t.Errorf("%s: got the form %q, %v and the warnings %q", rejection, reply.Form, err, *warnings)
		}
	}
	c, _ := strict(t, "gemini:m", `Unknown name "store"`, `{"name":"batches/1"}`)
	items, _ := batchOf("a")
	submit(t, c, items)
}

func TestAProviderIsNeverAskedWithoutTheStoreField(t *testing.T) {
	for _, model := range []string{"openai:m", "gemini:m"} {
		c, _ := client(t, Config{Model: model, APIKey: fakellm.Key})
		p, err := c.prepare(question, c.forms, 0)
		if err != nil {
			t.Fatal(err)
		}
		if w, ok := p.workaroundFor(&rejection{status: http.StatusBadRequest, message: "unknown field store"}); ok {
			t.Errorf("%s would adopt %+v", model, w)
		}
	}
}

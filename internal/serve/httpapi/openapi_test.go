package httpapi

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

var (
	compiling sync.Mutex
	compiler  = sync.OnceValues(func() (*jsonschema.Compiler, error) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(description))
		if err != nil {
			return nil, err
		}
		forbidUndescribed(document)
		c := jsonschema.NewCompiler()
		c.AssertFormat()
		return c, c.AddResource("urn:api", document)
	})
)

// forbidUndescribed makes a field that the description lacks a failure. The
// description itself leaves room for replies to grow.
func forbidUndescribed(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			forbidUndescribed(child)
		}
	case map[string]any:
		for _, child := range node {
			forbidUndescribed(child)
		}
		if node["properties"] != nil && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
	}
}

// conforms checks a reply against what the description says of its route.
func conforms(route string, w *httptest.ResponseRecorder) error {
	response := "components/responses/Error"
	switch method, target, _ := strings.Cut(route, " "); {
	case w.Code == http.StatusNoContent, w.Code == http.StatusOK && route == metricsRoute:
		return nil
	case w.Code == http.StatusOK:
		response = "paths/" + strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(target) + "/" + strings.ToLower(method) + "/responses/200"
	}
	if kind := w.Header().Get("Content-Type"); kind != "application/json" {
		return fmt.Errorf("the content type is %q", kind)
	}
	compiling.Lock()
	defer compiling.Unlock()
	c, err := compiler()
	if err != nil {
		return err
	}
	schema, err := c.Compile("urn:api#/" + response + "/content/application~1json/schema")
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(w.Body.Bytes()))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestDescriptionHasTheRoutesAndTheirParameters(t *testing.T) {
	served, described := map[string][]string{}, map[string][]string{}
	for _, r := range newFixture(t, nil).routes() {
		served[r.pattern] = slices.Sorted(slices.Values(r.parameters))
	}
	for target, operations := range gjson.GetBytes(description, "paths").Map() {
		for method, operation := range operations.Map() {
			route := strings.ToUpper(method) + " " + target
			var names []string
			for _, ref := range operation.Get("parameters.#.$ref").Array() {
				names = append(names, gjson.GetBytes(description, "components.parameters."+path.Base(ref.Str)+".name").Str)
			}
			described[route] = slices.Sorted(slices.Values(names))
			if public := operation.Get("security").Raw == "[]"; public != isHealth(route) {
				t.Errorf("%s is described as public: %v", route, public)
			}
		}
	}
	if !reflect.DeepEqual(served, described) {
		t.Errorf("served    %v\ndescribed %v", served, described)
	}
}

func TestConformsRejectsWrongReplies(t *testing.T) {
	for _, body := range []string{`{}`, `{"status":"up"}`, `{"status":"ok","more":1}`} {
		w := httptest.NewRecorder()
		w.Header().Set("Content-Type", "application/json")
		if _, _ = w.WriteString(body); conforms(healthRoute, w) == nil {
			t.Errorf("%s passed", body)
		}
	}
}

package irindex_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"irisd/irindex"
)

const vectors = "../testdata/prompt-ir/"

var vectorNames = []string{"empty-conversions", "flat", "image-assembled", "list", "nested", "unicode"}

func readVector(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(vectors, name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t *testing.T, data []byte) *irindex.IR {
	t.Helper()
	ir, err := irindex.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return ir
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// viaJSON converts a value by writing and reading it.
func viaJSON[T any](t *testing.T, value any) (converted T) {
	t.Helper()
	if err := json.Unmarshal(marshal(t, value), &converted); err != nil {
		t.Fatal(err)
	}
	return converted
}

func wantJSON(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(viaJSON[any](t, got), viaJSON[any](t, want)) {
		t.Errorf("%s is %s, want %s", what, marshal(t, got), marshal(t, want))
	}
}

// only keeps some of a value's JSON fields.
func only(t *testing.T, value any, names string) map[string]any {
	all, kept := viaJSON[map[string]any](t, value), map[string]any{}
	for name := range strings.FieldsSeq(names) {
		kept[name] = all[name]
	}
	return kept
}

func textFields(t *testing.T, spans []irindex.Span, names string) []any {
	list := []any{}
	for _, s := range spans {
		if s.Type != irindex.Image {
			list = append(list, only(t, s, names))
		}
	}
	return list
}

func isEmpty(s irindex.Span) bool { return s.Start == s.End }

func TestRecordedAnswers(t *testing.T) {
	for _, name := range vectorNames {
		t.Run(name, func(t *testing.T) {
			ir := parse(t, readVector(t, name))
			wantJSON(t, "the document", ir, json.RawMessage(readVector(t, name)))
			answers := viaJSON[map[string]any](t, json.RawMessage(readVector(t, name+".answers")))

			for _, q := range viaJSON[[]struct {
				Chunk    int `json:"chunk_index"`
				Position int
				Result   any
			}](t, answers["source_at_position"]) {
				var got any
				if s, ok := ir.At(q.Chunk, q.Position); ok {
					got = only(t, s, "element_id element_type key path")
				}
				wantJSON(t, fmt.Sprint("the source at ", q.Chunk, q.Position), got, q.Result)
			}
			for id, want := range answers["text_by_element_id"].(map[string]any) {
				wantJSON(t, "the text of "+id, textFields(t, ir.ByElement(id), "text chunk_index start end"), want)
			}
			for key, want := range answers["interpolations_by_key"].(map[string]any) {
				wantJSON(t, "the key "+key, textFields(t, ir.ByKey(key), "text path element_id"), want)
			}
			for id, want := range answers["element_by_id"].(map[string]any) {
				var got any
				if e, ok := ir.Element(id); ok {
					got = only(t, e, "type key parent_id index source_location")
					wantJSON(t, "the fields of "+id, map[string]any{
						"type": e.Type, "key": e.Key, "parent_id": e.ParentID, "index": e.Index, "source_location": e.Location,
					}, want)
				}
				wantJSON(t, "the element "+id, got, want)
			}

			var sizes, correlation []map[string]any
			for c, text := range ir.Texts() {
				if text == "" {
					continue
				}
				sizes = append(sizes, map[string]any{"chunk_index": c, "code_points": utf8.RuneCountInString(text), "utf8_bytes": len(text)})
				for _, s := range ir.ByChunk(c) {
					correlation = append(correlation, map[string]any{
						"chunk_index": c, "position": fmt.Sprint(s.Start, "-", s.End), "rendered": s.Text,
						"element_type": s.Type, "element_key": s.Key, "element_path": s.Path, "source_element_id": s.ElementID,
					})
				}
			}
			var statics, nested []irindex.Span
			counts := map[irindex.Type]int{irindex.Static: 0, irindex.Interpolation: 0, irindex.Image: 0}
			for _, s := range ir.Spans() {
				counts[s.Type] += utf8.RuneCountInString(s.Text)
				if s.Type == irindex.Static {
					statics = append(statics, s)
				} else if len(s.Path) > 0 {
					nested = append(nested, s)
				}
			}
			for field, got := range map[string]any{
				"text_sizes":               sizes,
				"correlation":              correlation,
				"counts_by_type":           counts,
				"static_text":              textFields(t, statics, "text key path"),
				"nested_interpolations":    textFields(t, nested, "text key path element_id"),
				"strict_validation_passes": !slices.ContainsFunc(ir.Spans(), isEmpty),
			} {
				wantJSON(t, field, got, answers[field])
			}
			if got, want := strings.Count(fmt.Sprint(ir.CheckTiling()), "no span covers"), len(answers["gaps"].([]any)); got != want {
				t.Errorf("found %d gaps, want %d", got, want)
			}
		})
	}
}

package concordance

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

const vectorDir = "../testdata/concordance"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decode[T any](data []byte) T {
	v := new(T)
	return *must(v, json.Unmarshal(data, v))
}

func walk(c *Concordance, steps []byte) (*Node, error) {
	list, err := ReadSteps(steps)
	node := c.Root()
	for i := 0; err == nil && i < len(list); i++ {
		node, err = node.Apply(list[i])
	}
	return node, err
}

func TestVectors(t *testing.T) {
	files := append(must(filepath.Glob(vectorDir+"/[0-9]*.json")), must(filepath.Glob(vectorDir+"/extended/*.json"))...)
	if len(files) < 24 {
		t.Fatalf("found only %d vectors", len(files))
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			vector := decode[map[string]json.RawMessage](must(os.ReadFile(file)))
			linesFile := filepath.Join(filepath.Dir(file), decode[string](vector["concordance"]))
			vector["lines"] = decode[map[string]json.RawMessage](must(os.ReadFile(linesFile)))["lines"]
			node, err := walk(must(Read(must(json.Marshal(vector)))), vector["steps"])
			if err != nil {
				t.Fatal(err)
			}
			view, want := node.View(), decode[View](vector["view"])
			var tags []string
			if vector["tags"] != nil {
				tags = decode[[]string](vector["tags"])
			}
			switch data := must(json.Marshal(view)); {
			case slices.Contains(tags, "python-random"), slices.Contains(tags, "numpy-random"):
				equal(t, len(view.SelectedLines), len(want.SelectedLines))
			case slices.Contains(tags, "scikit-learn"):
				equal(t, unnumbered(view), unnumbered(&want))
			case !alike(decode[any](data), decode[any](vector["view"])):
				t.Errorf("got %s", data)
			default:
				equal(t, string(must(json.Marshal(decode[View](data)))), string(data))
			}
		})
	}
}

func unnumbered(v *View) (groups [][]int) {
	for _, g := range v.Grouping.Partitions {
		groups = append(groups, g.LineIDs)
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}

// alike compares decoded JSON, allowing for rounding.
func alike(got, want any) bool {
	switch want := want.(type) {
	case float64:
		got, ok := got.(float64)
		return ok && math.Abs(got-want) < 1e-9
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(got, want, alike)
	case map[string]any:
		got, ok := got.(map[string]any)
		return ok && maps.EqualFunc(got, want, alike)
	}
	return got == want
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

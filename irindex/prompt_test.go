package irindex_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"irisd/irindex"
)

// These types read the format independently of those that write it.
type (
	document struct {
		Source element                 `json:"source_prompt"`
		Chunks []struct{ Text string } `json:"chunks"`
		Spans  []span                  `json:"source_map"`
	}
	element struct {
		Type, ID, Value string
		Key             any
		Index           int
		PromptID        string         `json:"prompt_id"`
		ParentID        string         `json:"parent_id"`
		Location        map[string]any `json:"source_location"`
		Children        []element
	}
	span struct {
		Start, End int
		Key        any
		Path       []string
		ElementID  string `json:"element_id"`
	}
)

func render(t *testing.T, p *irindex.Prompt) document {
	t.Helper()
	data, err := json.Marshal(irindex.Render("seed", p))
	if err != nil {
		t.Fatal(err)
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func Example() {
	var lines []*irindex.Prompt
	for i, signature := range []string{"type Cart struct", "func Total() Money"} {
		from := irindex.Origin{Path: "cart/total.go", StartLine: 3 + i}
		lines = append(lines, irindex.New().Text("- ").Quote("signature", signature, from).Text("\n"))
	}
	fmt.Print(irindex.New().Text("# ").Value("language", "go").Text("\n").List("outline", lines))
	// Output:
	// # go
	// - type Cart struct
	// - func Total() Money
}

func TestSpansCountCodePoints(t *testing.T) {
	item := irindex.New().Value("v", "日本").Value("empty", "")
	doc := render(t, irindex.New().Text("é").Text("🙂").List("l", []*irindex.Prompt{item, item}).Text("\xc3").Value("", "\xa9"))
	var got []string
	for _, s := range doc.Spans {
		got = append(got, fmt.Sprintf("%d-%d %v %v", s.Start, s.End, s.Path, s.Key))
	}
	want := []string{"0-2 [] 0", "2-4 [l] v", "4-6 [l] v", "6-7 [] 1", "7-8 [] interpolation"}
	if !slices.Equal(got, want) || doc.Chunks[0].Text != "é🙂日本日本\uFFFD\uFFFD" {
		t.Errorf("got %q over %q, want %q", got, doc.Chunks[0].Text, want)
	}
}

func TestLocations(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	p := irindex.New().
		Quote("code", "x", irindex.Origin{Path: "données/é.py", Hash: "abc", StartLine: 3, EndLine: 5}).
		Quote("path", "a.go", irindex.Origin{Path: "a.go"})
	children := render(t, p).Source.Children
	for i, want := range map[int]map[string]any{
		0: {"filename": "prompt_test.go", "filepath": "irindex/prompt_test.go", "line": float64(line + 1)},
		1: {"filename": "é.py", "filepath": "données/é.py", "line": 3.0, "end_line": 5.0, "hash": "abc"},
		3: {"filename": "a.go", "filepath": "a.go", "line": nil},
	} {
		if got := children[i].Location; !reflect.DeepEqual(got, want) {
			t.Errorf("child %d is at %v, want %v", i, got, want)
		}
	}
}

func TestSpansTileAnyPrompt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p, want := randomPrompt(rng, 5)
		doc := render(t, p)
		if p.String() != want || doc.Chunks[0].Text != want {
			t.Fatalf("String gives %q and Render %q, want %q", p, doc.Chunks[0].Text, want)
		}
		w := walker{t: t, text: []rune(want), spans: doc.Spans}
		w.walk(doc.Source.Children, doc.Source.PromptID, []string{})
		if len(w.spans) > 0 || w.offset != len(w.text) {
			t.Fatalf("%d spans left over, and %d of %d code points covered", len(w.spans), w.offset, len(w.text))
		}
	}
}

func randomPrompt(rng *rand.Rand, depth int) (p *irindex.Prompt, text string) {
	if depth == 0 {
		return nil, ""
	}
	pieces := []string{"", "a", "e\u0301", "日本語", "🙂\n", "<\x00\"&>"}
	p = irindex.New()
	for range rng.IntN(6) {
		key, piece := fmt.Sprint("k", rng.IntN(3)), pieces[rng.IntN(len(pieces))]
		switch rng.IntN(5) {
		case 0:
			p.Text(piece)
		case 1:
			p.Value(key, piece)
		case 2:
			var inner *irindex.Prompt
			inner, piece = randomPrompt(rng, depth-1)
			p.Nest(key, inner)
		case 3:
			item, itemText := randomPrompt(rng, depth-1)
			items := slices.Repeat([]*irindex.Prompt{item}, rng.IntN(3))
			piece = ""
			for range items {
				piece += itemText
			}
			p.List(key, items)
		case 4:
			p.Quote(key, piece, irindex.Origin{Path: key + "/é.go", Hash: key, StartLine: rng.IntN(300), EndLine: rng.IntN(300)})
		}
		text += piece
	}
	return p, text
}

// A walker matches a tree's leaves with the spans, consuming them in order.
type walker struct {
	t      *testing.T
	text   []rune
	spans  []span
	offset int
}

func (w *walker) walk(children []element, parent string, path []string) {
	if len(children)%2 == 0 {
		w.t.Fatalf("%d children cannot begin and end with a static", len(children))
	}
	for i, e := range children {
		if e.ParentID != parent || e.Index != i || (e.Type == "static") != (i%2 == 0) {
			w.t.Fatalf("child %d of %s is out of place: %+v", i, parent, e)
		}
		inside := append(slices.Clone(path), fmt.Sprint(e.Key))
		switch {
		case e.Type == "nested_prompt":
			w.walk(e.Children, e.ID, inside)
		case e.Type == "list":
			for _, item := range e.Children {
				w.walk(item.Children, e.ID, inside)
			}
		case e.Value != "":
			want := span{w.offset, w.offset + len([]rune(e.Value)), e.Key, path, e.ID}
			if len(w.spans) == 0 || !reflect.DeepEqual(w.spans[0], want) || string(w.text[want.Start:want.End]) != e.Value {
				w.t.Fatalf("want the span %+v over %q next, in %+v", want, e.Value, w.spans)
			}
			w.spans, w.offset = w.spans[1:], want.End
		}
	}
}

func BenchmarkOutline(b *testing.B) {
	from := irindex.Origin{Path: "cart/total.go", StartLine: 1}
	for b.Loop() {
		lines := make([]*irindex.Prompt, 100)
		for i := range lines {
			lines[i] = irindex.New().Value("id", "12").Text(" ").Quote("signature", "func (c *Cart) Total() Money", from).Text("\n")
		}
		_ = irindex.New().List("outline", lines).String()
	}
}

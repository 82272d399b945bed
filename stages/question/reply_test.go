package question

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestUnpack(t *testing.T) {
	const (
		good   = `"intent":"Sums","blocks":[{"label":"L","description":"D","ids":[2]}]`
		answer = `{` + good + `}`
	)
	files := func(entries string) string { return `{"files":[` + entries + `]}` }
	for _, c := range []struct {
		name  string
		stage Stage
		reply string
		want  []string // for each question, its answer or a part of its error
	}{
		{"fenced", Analysis, "```json\n" + files(`{"file":1,`+good+`}`) + "\n```\n", []string{answer}},
		{"lone file misnumbered", Analysis, files(`{"file":7,` + good + `}`), []string{answer}},
		{"out of order", Summary, files(`{"file":2,"intent":"B"},{"file":1,"intent":"A"}`), []string{`{"intent":"A"}`, `{"intent":"B"}`}},
		{"unknown files", Summary, files(`{"file":0,"intent":"A"},{"file":-1,"intent":"A"},{"file":3,"intent":"A"}`), []string{"left the file out", "left the file out"}},
		{"first usable answer wins", Summary, files(`{"file":1,"intent":""},{"file":1,"intent":"A"},{"file":1,"intent":"B"}`), []string{`{"intent":"A"}`, "left the file out"}},
		{"empty", Analysis, "", []string{"not the JSON"}},
		{"prose", Analysis, "Certainly!", []string{"not the JSON"}},
		{"cut short", Analysis, `{"files":[{"file":1,` + good + `},{"fi`, []string{"not the JSON", "not the JSON"}},
		{"wrong type", Reads, files(`{"file":1,"reads":[{"id":"two"}]}`), []string{"not the JSON"}},
		{"null", Analysis, "null", []string{"left the file out"}},
		{"null file", Analysis, files("null"), []string{"no intent"}},
		{"no words", Summary, files(`{"file":1,"intent":" ... "}`), []string{"no intent"}},
		{"no known number", Analysis, files(`{"file":1,"intent":"A","blocks":[{"label":"L","ids":[0,4,-2]}]}`), []string{"no block"}},
		{"unknown and repeated numbers", Analysis,
			files(`{"file":1,"intent":"A","blocks":[{"label":"L","ids":[5,9,5,2]},{"label":"M","ids":[2]}],"read":[3,3,4]}`),
			[]string{`{"intent":"A","blocks":[{"label":"L","description":"","ids":[5,2]}],"read":[3]}`}},
		{"reads", Reads, files(`{"file":1,"intent":"A","reads":[{"id":3,"reason":"a\nb"},{"id":3},{"id":4}]},{"file":2,"reads":[]}`),
			[]string{`{"reads":[{"id":3,"reason":"a b"}]}`, `{}`}},
		{"control characters", Summary, files(`{"file":1,"intent":" A\u001b\u0000\r\n\tB "}`), []string{`{"intent":"A B"}`}},
		{"endless prose", Summary, files(`{"file":1,"intent":"` + strings.Repeat("é", 2*maxIntent) + `"}`),
			[]string{`{"intent":"` + strings.Repeat("é", maxIntent) + `…"}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var questions []*Question
			for range c.want {
				questions = append(questions, &Question{Stage: c.stage, Units: []int{2, 3, 5}})
			}
			outcomes := Unpack(c.reply, nil, questions)
			for i, want := range c.want {
				got, err := outcomes[i].Answer, outcomes[i].Err
				text, _ := json.Marshal(got)
				if string(text) != want && (got != nil || !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), want)) {
					t.Errorf("file %d has %s, %v; want %s", i+1, text, err, want)
				}
			}
		})
	}
}

package prompts

// This file cuts a stored request down to the questions that a scope sees.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lazy"
	"irisd/irindex"
	"irisd/stages/question"
	"irisd/store"
)

// An Excerpt is a request as a scope sees it: with the scope's root and paths,
// the visible questions numbered from 1, secrets masked, and no server.
type Excerpt struct {
	record.Request
	// Withheld counts the questions that were left out.
	Withheld int `json:"withheld"`
	// AnswerWithheld says that there is an answer, but that it could not be cut
	// down to the visible questions.
	AnswerWithheld bool `json:"answer_withheld,omitempty"`

	scope *Scope
}

// Excerpt returns as much of a request's record as the scope may see.
func (s *Scope) Excerpt(r *record.Request) (*Excerpt, error) {
	e := &Excerpt{Request: *r, scope: s}
	e.Files = []record.RequestFile{}
	numbers := map[int]int{} // from a visible question's number in the request to that in the excerpt
	var renames []string
	for i, f := range r.Files {
		path, err := s.sees(r, i)
		if err != nil {
			return nil, err
		}
		if path == "" {
			e.Withheld++
			continue
		}
		if path != f.Path && f.Path != "/" {
			renames = append(renames, f.Path, path)
		}
		f.Path = path
		e.Files = append(e.Files, f)
		numbers[i+1] = len(e.Files)
	}
	if r.Root != s.scan.Root {
		e.Root = s.scan.Root
		e.SingleFile = s.scan.SingleFile
		e.Scan = ""
	}
	e.Server = ""
	e.Error = Reason(r.Error, s.scan.Root)
	if e.Withheld > 0 && r.Answer != "" {
		e.Answer = cutAnswer(r.Answer, numbers)
		e.AnswerWithheld = e.Answer == ""
	}
	e.Answer = maskAnswer(e.Answer, strings.NewReplacer(renames...))
	return e, nil
}

var (
	entryNumber = lazy.Regexp(`"file"\s*:\s*\d+`)
	jsonString  = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
)

// cutAnswer keeps the entries whose numbers are keys of the map, and renumbers
// them by it. It returns "" if it cannot tell which question each entry answers.
func cutAnswer(answer string, numbers map[int]int) string {
	var parsed struct{ Files []json.RawMessage }
	if json.Unmarshal([]byte(question.JSONIn(answer)), &parsed) != nil {
		return ""
	}
	var kept []string
	seen := map[int]bool{}
	for _, entry := range parsed.Files {
		var about struct{ File int }
		hasOneNumber := len(entryNumber().FindAll(entry, 2)) == 1
		if !hasOneNumber || json.Unmarshal(entry, &about) != nil || about.File < 1 || seen[about.File] {
			return ""
		}
		seen[about.File] = true
		if number, visible := numbers[about.File]; visible {
			kept = append(kept, entryNumber().ReplaceAllString(string(entry), `"file":`+strconv.Itoa(number)))
		}
	}
	if kept == nil {
		return ""
	}
	return `{"files":[` + strings.Join(kept, ",") + `]}`
}

// MaskAnswer masks the prose in a model's answer.
func MaskAnswer(answer string) string { return maskAnswer(answer, strings.NewReplacer()) }

// maskAnswer masks the prose in an answer, and renames the paths that it repeats.
// In JSON it takes each string by itself, since escapes would hide a secret's quotes.
func maskAnswer(answer string, paths *strings.Replacer) string {
	if !json.Valid([]byte(question.JSONIn(answer))) {
		return secret.MaskText(paths.Replace(answer))
	}
	return jsonString().ReplaceAllStringFunc(answer, func(quoted string) string {
		var text string
		_ = json.Unmarshal([]byte(quoted), &text) // the whole is valid
		masked := secret.MaskText(paths.Replace(text))
		if masked == text {
			return quoted
		}
		encoded, _ := json.Marshal(masked) // a string cannot fail
		return string(encoded)
	})
}

// Open returns the prompt of an excerpt that the scope made.
func (s *Scope) Open(e *Excerpt) (*requestlog.Prompt, error) {
	stored, err := requestlog.LoadParts(s.db, &e.Request)
	if err != nil {
		return nil, err
	}
	p := &requestlog.Prompt{Request: e.Request, Schema: stored.Schema}
	p.Files = slices.Clone(e.Files)
	p.System = stored.System.Rewrite(func(key, value string, _ *irindex.Origin) string {
		if key == requestlog.SchemaKey {
			return value
		}
		return secret.MaskText(value)
	})
	for i := range p.Files {
		f := &p.Files[i]
		heading := renameHeading(stored.Headings[i], i+1, f.Path)
		f.Heading, err = heading.MarshalBinary()
		if err != nil {
			return nil, err
		}
		view, err := s.outboundView(stored.Views[i], f)
		if err != nil {
			return nil, err
		}
		p.Headings = append(p.Headings, heading)
		p.Views = append(p.Views, view)
	}
	p.Render()
	return p, nil
}

func renameHeading(heading *irindex.Prompt, number int, path string) *irindex.Prompt {
	values := map[string]string{"number": strconv.Itoa(number), "path": question.ShownName(path)}
	return heading.Rewrite(func(key, value string, _ *irindex.Origin) string { return cmp.Or(values[key], value) })
}

// outboundView masks a question's view, and points its quotes to the path that
// the file has in the scope.
func (s *Scope) outboundView(view *irindex.Prompt, f *record.RequestFile) (*irindex.Prompt, error) {
	source, err := LoadMasked(s.db, f.Path, f.Hash)
	if err != nil {
		return nil, err
	}
	return view.Rewrite(func(_, value string, from *irindex.Origin) string {
		if from == nil {
			return secret.MaskText(value)
		}
		if strings.HasSuffix(f.Path, "/") { // A folder's question quotes its README.
			from.Path = strings.TrimPrefix(f.Path, "/") + path.Base(from.Path)
		} else {
			from.Path = f.Path
		}
		return source.MaskQuote(value, from.StartLine, from.EndLine)
	}), nil
}

// Lookup returns the excerpt of the request with a whole id. The error wraps
// store.ErrNotFound if there is none, and likewise if the scope sees none of it.
func (s *Scope) Lookup(id string) (*Excerpt, error) {
	if uuid.Validate(id) == nil {
		found, err := s.db.Requests(id)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if e, err := s.Excerpt(&r); err != nil || len(e.Files) > 0 {
				return e, err
			}
		}
	}
	return nil, fmt.Errorf("prompt %q: %w", id, store.ErrNotFound)
}

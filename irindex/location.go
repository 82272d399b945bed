package irindex

import (
	"encoding/json"
	"path"
	"runtime"
	"strings"
)

// A Location is where an element came from: a template, or for a quoted value
// the file that it was taken from. What is unknown is zero.
type Location struct {
	Filename, Filepath string
	Line               int
	// Only a quoted value has these.
	EndLine int
	Hash    string
}

// MarshalJSON writes a source_location, with null for an unknown path or line.
func (l Location) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Filename string  `json:"filename"`
		Filepath *string `json:"filepath"`
		Line     *int    `json:"line"`
		EndLine  int     `json:"end_line,omitempty"`
		Hash     string  `json:"hash,omitempty"`
	}{l.Filename, orNull(l.Filepath), orNull(l.Line), l.EndLine, l.Hash})
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func (o *Origin) location() *Location {
	at := &Location{Filename: path.Base(o.Path), Filepath: o.Path, Hash: o.Hash}
	if o.StartLine > 0 {
		at.Line = o.StartLine
		at.EndLine = max(o.StartLine, o.EndLine)
	}
	return at
}

// templates caches the location of each call of New, by its program counter.
type templates map[uintptr]*Location

// locate returns the place of a prompt's template, or nil. A file outside this
// module keeps only its name, since the rest would describe the machine that
// built it.
func (t templates) locate(p *Prompt) *Location {
	caller := p.caller[0]
	if caller == 0 {
		return p.stored
	}
	if t[caller] == nil {
		frame, _ := runtime.CallersFrames([]uintptr{caller}).Next()
		file, inModule := strings.CutPrefix(frame.File, moduleRoot())
		if !inModule {
			file = path.Base(file)
		}
		t[caller] = templateAt(file, frame.Line)
	}
	return t[caller]
}

func templateAt(file string, line int) *Location {
	return &Location{Filename: path.Base(file), Filepath: file, Line: line}
}

// moduleRoot is how the compiler spelt this module's folder, which depends on
// -trimpath.
func moduleRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return path.Dir(path.Dir(file)) + "/"
}

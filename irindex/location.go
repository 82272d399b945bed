package irindex

import (
	"path"
	"runtime"
	"strings"
)

type location struct {
	Filename string `json:"filename"`
	Filepath string `json:"filepath"`
	Line     *int   `json:"line"`
	EndLine  int    `json:"end_line,omitempty"`
	Hash     string `json:"hash,omitempty"`
}

func (o *Origin) location() *location {
	at := &location{Filename: path.Base(o.Path), Filepath: o.Path, Hash: o.Hash}
	if o.StartLine > 0 {
		at.Line, at.EndLine = new(o.StartLine), max(o.StartLine, o.EndLine)
	}
	return at
}

// templateLocation resolves a call of New. A file outside this module keeps
// only its name, since the rest would describe the machine that built it.
func templateLocation(caller uintptr) *location {
	if caller == 0 {
		return nil
	}
	frame, _ := runtime.CallersFrames([]uintptr{caller}).Next()
	name := path.Base(frame.File)
	file, inModule := strings.CutPrefix(frame.File, moduleRoot())
	if !inModule {
		file = name
	}
	return &location{Filename: name, Filepath: file, Line: new(frame.Line)}
}

// moduleRoot is how the compiler spelt this module's folder, which depends on
// -trimpath.
func moduleRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return path.Dir(path.Dir(file)) + "/"
}

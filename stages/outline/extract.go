package outline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"irisd/internal/record"
	"irisd/stages/outline/isolate"
)

// Some of the grammars' C scanners abort, overflow or hang on odd input, which
// only a separate process contains.
var isolatedParse *isolate.Func[parseJob, *rawFile]

func init() {
	isolatedParse = isolate.Register("parser", func(job parseJob) *rawFile {
		l, text := languages[job.Language], parsable(job.Text)
		found := parseAbridged(l, abridged{text, job.Gaps})
		if found.Broken && !job.Strict {
			found = parseLeniently(l, text, found)
		}
		found.normalize(len(job.Text))
		return found
	})
}

type parseJob struct {
	Language int // a child is the same program, so it has the same list
	Text     string
	Gaps     gaps // of a text that is abridged
	Strict   bool // a text with errors is not tried in other ways
}

// extract finds a file's declarations.
func (f *File) extract() (*rawFile, error) {
	if f.language.read != nil {
		if found := f.language.read(f); found != nil {
			found.normalize(len(f.Text))
			return found, nil
		}
	}
	if found := f.extractAbridged(); found != nil {
		return found, nil
	}
	return f.extractWhole()
}

// prepared returns the text as the grammar is to see it.
func (f *File) prepared() *editor {
	e := &editor{text: f.Text, tokens: f.Tokens}
	if f.language.prepare != nil {
		f.language.prepare(e)
	}
	return e
}

func (f *File) extractWhole() (*rawFile, error) {
	found, err := f.parse(parseJob{Text: f.prepared().result()})
	if err != nil {
		return nil, err
	}
	if found.Pieces != nil {
		f.Tokens = tokensInPieces(f.language, f.Text, found.Pieces)
	}
	return found, nil
}

// parse runs a job, in a child process if it needs the grammar.
func (f *File) parse(job parseJob) (*rawFile, error) {
	if found := walkBuiltTree(f.language, job); found != nil {
		return found, nil
	}
	return f.parseInChild(job)
}

func (f *File) parseInChild(job parseJob) (*rawFile, error) {
	job.Language = slices.Index(languages, f.language)
	found, err := isolatedParse.Call(job, parserLimits(len(job.Text)))
	if err != nil {
		return nil, fmt.Errorf("the %s parser %w on this file; exclude the file to stop it failing", f.language.name, err)
	}
	if found.Skip != "" {
		return nil, record.Skip(found.Skip)
	}
	return found, nil
}

// parsable returns a text without what would trouble some grammars.
func parsable(text string) string {
	text = strings.ReplaceAll(text, "\x00", " ") // Some scanners take a NUL byte for the end.
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // Some grammars end a declaration only at a line end.
	}
	return text
}

// parseOnce parses text as it stands. It runs in a child process.
func parseOnce(l *Language, text string) *rawFile { return parseAbridged(l, abridged{text: text}) }

// parseAbridged is parseOnce for a text that may have gaps.
func parseAbridged(l *Language, a abridged) *rawFile {
	text := a.text
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	// Recovery from a bracket left open takes quadratic time, so the parser
	// gives up on such a text once it is slow. Its pieces are read instead.
	open := leftOpen(l, text)
	if open >= 0 {
		parser.SetOperationLimit(int(recoveryTime(len(text)).Microseconds()))
	}
	// The binding's handling of a cancellable context has a race.
	parsed, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		return &rawFile{Broken: true, ErrorAt: open}
	}
	defer parsed.Close()
	cursor := sitter.NewTreeCursor(parsed.RootNode())
	defer cursor.Close()

	t := &tree{text: text, gaps: a.gaps, cursor: cursor, nodes: map[*sitter.Node]*nodeData{}, kinds: map[sitter.Symbol]string{}}
	root := t.node(parsed.RootNode())
	w := &walker{language: l, root: root, gaps: a.gaps}
	w.each(root)
	if !w.withinLimits() {
		return &rawFile{Skip: w.file.Skip}
	}
	w.file.NeedsCuts = t.enteredCut
	w.file.errors = root.syntaxErrors()
	if len(w.file.errors) > 0 {
		w.file.Broken = true
		w.file.ErrorAt = firstError(w.file.errors)
	}
	w.file.Decls = w.declarations()
	return &w.file
}

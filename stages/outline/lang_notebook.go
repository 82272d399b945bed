package outline

// A Jupyter notebook is stored in the percent format, and outlined cell by cell
// in the language of its kernel.

import (
	"regexp"
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "jupyter",
	version:      "1",
	extensions:   []string{".ipynb"},
	convert:      convertNotebook,
	zones:        notebookZones,
	assemble:     assembleNotebook,
	notSelector:  "->",
	conventional: []string{"__*__"},
	Traits:       Traits{Notebook: true},
})

// These follow the comment marker on the line that opens a cell.
const (
	cellMark     = " %%"
	markdownMark = " [markdown]"
)

type kernel struct {
	language *Language // nil if irisd does not outline it
	comment  string
}

func kernelNamed(name string) kernel {
	l := find(func(l *Language) bool {
		return l.name == strings.Replace(name, "#", "sharp", 1) || l.aliases[name] != ""
	})
	if l == nil || l.Class != Code || l.Opening != "" {
		return kernel{comment: "#"}
	}
	for _, form := range l.syntax.Comments {
		if form.Close == "" && form.Open != "#!" {
			return kernel{l, form.Open}
		}
	}
	return kernel{comment: "#"}
}

var kernelLine = regexp.MustCompile(`^\S+ @kernel (\S+)\n`)

// kernelOf returns the kernel that a converted notebook names.
func kernelOf(text string) kernel {
	if match := kernelLine.FindStringSubmatch(text); match != nil {
		return kernelNamed(match[1])
	}
	return kernelNamed("python")
}

// codeCells returns the sources of the code cells. All between them is comments.
func (k kernel) codeCells(text string) []span {
	if !kernelLine.MatchString(text) {
		return []span{{0, len(text)}} // a piece of a cell, such as a query
	}
	var cells []span
	inCode := false
	at := 0
	for line := range strings.Lines(text) {
		at += len(line)
		switch kind, opens := strings.CutPrefix(line, k.comment+cellMark); {
		case opens && kind == "\n":
			inCode = true
			cells = append(cells, span{at, at})
		case opens && (kind == markdownMark+"\n" || kind == " [raw]\n"):
			inCode = false
		case inCode && line != "\n":
			cells[len(cells)-1].End = at
		}
	}
	return cells
}

func notebookZones(text string) []zone {
	k := kernelOf(text)
	var zones []zone
	at := 0
	addComments := func(end int) {
		for line := range strings.Lines(text[at:end]) {
			if length := len(strings.TrimSuffix(line, "\n")); length > 0 {
				zones = append(zones, zone{span: span{at, at + length}, kind: lex.Comment})
			}
			at += len(line)
		}
	}
	for _, cell := range k.codeCells(text) {
		addComments(cell.Start)
		for _, magic := range k.magics(text[cell.Start:cell.End]) {
			magic = span{cell.Start + magic.Start, cell.Start + magic.End}
			zones = append(zones, zone{span: span{at, magic.Start}, language: k.language}, zone{span: magic, kind: lex.String})
			at = magic.End
		}
		zones = append(zones, zone{span: span{at, cell.End}, language: k.language})
		at = cell.End
	}
	addComments(len(text))
	return zones
}

func assembleNotebook(text string) (*rawFile, error) {
	k := kernelOf(text)
	found := &rawFile{}
	for _, cell := range k.codeCells(text) {
		code := &editor{text: text[cell.Start:cell.End]}
		magics := k.magics(code.text)
		if len(magics) == 1 && magics[0] == (span{0, len(code.text)}) {
			found.addOpaque("cell", text, cell)
			continue
		}
		for _, magic := range magics {
			// A value stands in for the magic, so that it is still a statement.
			code.blank(magic.Start, magic.End)
			if k.language.name == "python" && magic.End-magic.Start > 1 {
				code.put(magic.Start, "(")
				code.put(magic.End-1, ")")
			}
		}
		before := *found
		if err := found.addCode(k.language, code.result(), cell.Start); err != nil {
			return nil, err
		}
		// Lessons show errors on purpose, and such a cell hides no declaration.
		if found.Broken && !before.Broken && !k.mayDeclare(code.result()) {
			*found = before
			found.addOpaque("cell", text, cell)
		}
	}
	return found, nil
}

// mayDeclare reports whether a cell has a word by which it could declare a name.
func (k kernel) mayDeclare(cell string) bool {
	return k.language.name != "python" || slices.ContainsFunc(k.language.Tokens(cell), func(t lex.Token) bool {
		return slices.Contains([]string{"def", "class", "import", "="}, t.Text(cell))
	})
}

var (
	cellMagic = regexp.MustCompile(`^(?:\s*#.*\n)*\s*%%(\w+)`)
	// wrapsCode matches the cell magics whose cells are still in the kernel's language.
	wrapsCode = regexp.MustCompile(`^(?:time|timeit|capture|prun|debug|memit)$`)
	// lineMagic captures the magic in a line: one with its sign, which may be assigned
	// to names, a request for help, or a common command that IPython takes without a sign.
	lineMagic = regexp.MustCompile(`^(?:[\w.]+(?:, *[\w.]+)* *= *)?([%!?].*)|^([^\s#'"]+\?) *$` +
		`|^((?:pip3?|conda|cd|ls|cat|mkdir|rm|cp|mv|run|load|time|timeit|env|matplotlib) +(?:[\w~$"']|[-./]\S|\.$).*)`)
)

// magics returns the stretches of a cell that are not in a language that irisd
// parses. That is the whole cell under a magic such as %%bash, or in an unknown kernel.
func (k kernel) magics(cell string) []span {
	magic := cellMagic.FindStringSubmatch(cell)
	if k.language == nil || magic != nil && !wrapsCode.MatchString(magic[1]) {
		return []span{{0, len(cell)}}
	}
	var found []span
	depth := 0
	end := 0 // of the last token or magic
	for _, t := range k.language.Tokens(cell) {
		start := int(t.Start)
		if start < end {
			continue
		}
		beginsLine := end == 0 || strings.Contains(cell[end:start], "\n") && cell[end-1] != '\\'
		end = int(t.End)
		if beginsLine && depth == 0 && (k.language.name == "python" || cell[start] == '%') {
			if magic := magicAt(cell, start); magic != (span{}) {
				found = append(found, magic)
				end = magic.End
				continue
			}
		}
		if t.Kind == lex.Operator {
			depth = max(0, depth+bracketStep(t.Text(cell)))
		}
	}
	return found
}

// magicAt returns the magic in the line that begins at start, with the lines
// that backslashes or open brackets join to it, or else the zero span.
func magicAt(cell string, start int) span {
	end := lex.LineEnd(cell, start)
	match := lineMagic.FindStringSubmatchIndex(cell[start:end])
	if match == nil {
		return span{}
	}
	open := openBrackets(cell[start:end])
	for end+1 < len(cell) && (cell[end-1] == '\\' && cell[end+1] != '\n' || open > 0 && isOneOf(cell[end+1], " \t)]}")) {
		next := lex.LineEnd(cell, end+1)
		open += openBrackets(cell[end:next])
		end = next
	}
	return span{start + max(match[2], match[4], match[6]), end}
}

func openBrackets(line string) int {
	open := 0
	for i := range len(line) {
		open += bracketStep(line[i : i+1])
	}
	return open
}

// A Heading is one in a notebook's Markdown. A title in bold above them all has level 0.
type Heading struct {
	Line, Level int
	Text        string
}

var commentedHeading = regexp.MustCompile(`^\S+ (#{1,6}) +(\S.*)`)

// NotebookHeadings returns the headings of a notebook's Markdown cells.
func (f *File) NotebookHeadings() []Heading {
	comment := kernelOf(f.Text).comment
	var headings []Heading
	var inMarkdown, inFence bool
	for line := 1; line <= f.Index.Count(); line++ {
		text := f.Index.Text(line, line)
		switch kind, opens := strings.CutPrefix(text, comment+cellMark); {
		case opens:
			inMarkdown = kind == markdownMark
			inFence = false
		case strings.HasPrefix(text, comment+" ```"):
			inFence = !inFence
		case inMarkdown && !inFence:
			if match := commentedHeading.FindStringSubmatch(text); match != nil {
				headings = append(headings, Heading{line, len(match[1]), match[2]})
			} else if len(headings) == 0 && strings.HasPrefix(text, comment+" **") && strings.HasSuffix(text, "**") {
				headings = append(headings, Heading{line, 0, text[len(comment):]})
			}
		}
	}
	return headings
}

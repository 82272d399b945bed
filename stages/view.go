package stages

// This file builds the views: what a model is shown of a file. A view holds no line
// numbers, so its key in the answer cache survives edits that only move code.

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/irindex"
)

// maxListed is how many references a line shows. The first few tell enough
// about a declaration, and more would make the view change with every edit.
const maxListed = 6

// withoutSelf drops a method's receiver, which says nothing.
var withoutSelf = strings.NewReplacer("(self, ", "(", "(self)", "()", "(&self, ", "(", "(&self)", "()")

// outlineView shows one line for each unit, and then the snippets among them.
func (a *analysis) outlineView(units []int) *irindex.Prompt {
	view := irindex.New()
	if about, _, _ := strings.Cut(a.Doc, "\n"); about != "" {
		view.Text("about: ").Quote("about", about, a.originWithin(a.DocAt, about)).Text("\n")
	}
	view.Nest("imports", a.importsView()).List("declarations", a.unitLines(units))
	var shown []*irindex.Prompt
	for _, s := range a.snippets {
		if !hasUnit(units, s.unit) {
			continue
		}
		first, last := s.lines[0], s.lines[1]
		if end := a.headEnd(s.unit); first == a.lead(s.unit).Head[0] && end < last {
			first = end + 1 // The outline has the signature already.
		}
		heading := irindex.New().Text("source of ").Value("id", strconv.Itoa(s.unit)).Text(":\n")
		shown = append(shown, a.quoteSource(heading, first, last))
	}
	return view.List("reads", shown)
}

// linesView shows the lines of some units and nothing else.
func (a *analysis) linesView(units []int) *irindex.Prompt {
	return irindex.New().List("declarations", a.unitLines(units))
}

func hasUnit(units []int, unit int) bool {
	_, found := slices.BinarySearch(units, unit)
	return found
}

// findRareImports returns the imports that only a few declarations use. Those are
// shown on the lines of their users, and the others once for the whole file.
func (l *layout) findRareImports() map[string]bool {
	users := map[string]int{}
	for i := range l.Decls {
		for _, used := range l.Decls[i].Uses {
			if d := &l.Decls[used]; d.Kind == record.Import {
				users[d.Name]++
			}
		}
	}
	rare := map[string]bool{}
	for name, n := range users {
		rare[name] = n <= max(2, len(l.units)/8)
	}
	return rare
}

// importsView lists the imports that do not stand on the lines of their users.
func (a *analysis) importsView() *irindex.Prompt {
	listed := maps.Clone(a.rareImports)
	view := irindex.New()
	lead := "imports: "
	for i := range a.Decls {
		if d := &a.Decls[i]; d.Kind == record.Import && !listed[d.Name] {
			view.Text(lead).Quote("import", oneLine(d.Name), a.importOrigin(d, d.Name))
			listed[d.Name] = true
			lead = ", "
		}
	}
	if lead == ", " {
		view.Text("\n")
	}
	return view
}

func (a *analysis) unitLines(units []int) []*irindex.Prompt {
	lines := make([]*irindex.Prompt, len(units))
	for i, unit := range units {
		lines[i] = a.unitLine(unit)
	}
	return lines
}

// unitLine shows a unit's number, signature, other names, members, comment and references.
func (a *analysis) unitLine(unit int) *irindex.Prompt {
	d := a.lead(unit)
	line := irindex.New().Value("id", strconv.Itoa(unit)).Text(" ")
	a.quoteSignature(line, unit)
	previous := d
	for _, i := range a.units[unit-1][1:] {
		if other := &a.Decls[i]; other.Name != "" && other.Name != previous.Name {
			line.Text("; ").Quote("name", oneLine(other.Name), a.origin(record.Range{other.Line, other.Line}))
			previous = other
		}
	}
	if last := a.lastMember(unit); last > unit {
		line.Text(" ").Value("members", fmt.Sprintf("[%d-%d]", unit+1, last))
	}
	if d.Summary != "" {
		// Go's comments begin with the name, which the line already has.
		summary := strings.TrimSuffix(strings.TrimPrefix(d.Summary, d.Name+" "), ".")
		line.Text(" // ").Quote("comment", summary, a.originWithin(d.SummaryAt, summary))
	}
	numbers, imports := a.uses(unit)
	lead := " >"
	if numbers != "" {
		line.Text(lead).Value("uses", numbers)
		lead = " "
	}
	for _, used := range imports {
		name := shortImport(used.Name)
		line.Text(lead).Quote("import", name, a.importOrigin(used, name))
		lead = " "
	}
	return line.Text("\n")
}

func (a *analysis) lastMember(unit int) int {
	first := a.units[unit-1][0]
	last := unit
	for i := first + 1; i < len(a.Decls) && a.Decls[i].Depth > a.Decls[first].Depth; i++ {
		last = max(last, a.Decls[i].Unit)
	}
	return last
}

// uses lists the units and imports that a unit mentions, beyond its owner and
// those that its signature names.
func (a *analysis) uses(unit int) (string, []*record.Decl) {
	var units []int
	var imports []*record.Decl
	lead := a.lead(unit)
	for _, i := range a.units[unit-1] {
		for _, used := range a.Decls[i].Uses {
			d := &a.Decls[used]
			if d.Kind == record.Import {
				if a.rareImports[d.Name] && !strings.Contains(lead.Signature, shortImport(d.Name)+".") {
					imports = append(imports, d)
				}
				continue
			}
			inSignature := d.Kind == record.Type && strings.Contains(lead.Signature, d.Name)
			if d.Unit != unit && a.lead(d.Unit).Name != lead.Owner && !inSignature {
				units = append(units, d.Unit)
			}
		}
	}
	slices.Sort(units)
	byName := func(x, y *record.Decl) int { return strings.Compare(shortImport(x.Name), shortImport(y.Name)) }
	slices.SortStableFunc(imports, byName)
	imports = slices.CompactFunc(imports, func(x, y *record.Decl) bool { return byName(x, y) == 0 })
	var numbers []string
	for _, used := range firstFew(slices.Compact(units)) {
		numbers = append(numbers, strconv.Itoa(used))
	}
	return strings.Join(numbers, ","), firstFew(imports)
}

func firstFew[T any](list []T) []T { return list[:min(len(list), maxListed)] }

// shortImport returns the part of a module's path that names it.
func shortImport(module string) string {
	folder, name := path.Split(module)
	if strings.Trim(name, "v0123456789") == "" || strings.HasPrefix(name, "index.") {
		name = path.Base(folder)
	}
	return oneLine(cmp.Or(strings.Trim(name, "."), module))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// sourceView shows a range of the source, with each unit's number before the
// line that names it.
func (a *analysis) sourceView(units []int, lines record.Range) *irindex.Prompt {
	pieces := []*irindex.Prompt{a.quoteSource(irindex.New(), lines[0], a.lead(units[0]).Line-1)}
	for i, unit := range units {
		last := lines[1]
		if i+1 < len(units) {
			last = a.lead(units[i+1]).Line - 1
		}
		number := irindex.New().Value("id", strconv.Itoa(unit)).Text(" ")
		pieces = append(pieces, a.quoteSource(number, a.lead(unit).Line, last))
	}
	return irindex.New().List("source", pieces)
}

func (a *analysis) quoteSource(p *irindex.Prompt, first, last int) *irindex.Prompt {
	if first > last {
		return p
	}
	return p.Quote("source", indent(a.Index.Text(first, last)), a.origin(record.Range{first, last}))
}

// indent sets source off by one space, so that none of it can pass for a
// heading or a numbered line. Blank lines say nothing, and are left out.
func indent(source string) string {
	var b strings.Builder
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\n")
		if line == "" {
			continue
		}
		if line[0] != ' ' && line[0] != '\t' {
			b.WriteByte(' ')
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

// mask masks one value of a view, by the secrets found on its lines in the whole file.
func (a *analysis) mask(key, value string, from *irindex.Origin) string {
	if from == nil {
		return value // Only the numbers of units have no origin.
	}
	if a.masked == nil {
		a.masked = secret.MaskFile(a.path, a.Text)
	}
	if key == "source" {
		return indent(a.masked.Text(from.StartLine, from.EndLine))
	}
	return a.masked.MaskQuote(value, from.StartLine, from.EndLine)
}

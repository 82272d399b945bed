package stages

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/irindex"
)

// maxListed is how many references a line shows. The first few place a
// declaration; the rest only make the view change with every edit.
const maxListed = 6

// Every method has a receiver, which some languages spell out.
var withoutSelf = strings.NewReplacer("(self, ", "(", "(self)", "()", "(&self, ", "(", "(&self)", "()")

// The views hold no line number, so that the second cache key survives edits
// that only move code.

// outlineView shows one line for each unit, and then the snippets among them.
func (a *analysis) outlineView(units []int, snippets []snippet) *irindex.Prompt {
	view := irindex.New()
	if about, _, _ := strings.Cut(a.Doc, "\n"); about != "" {
		view.Text("about: ").Quote("about", about, a.originWithin(a.DocAt, about)).Text("\n")
	}
	view.Nest("imports", a.importsView()).List("declarations", a.unitLines(units))
	var shown []*irindex.Prompt
	for _, s := range snippets {
		if inRange(units, s.unit) {
			shown = append(shown, irindex.New().
				Text("source of ").Value("id", strconv.Itoa(s.unit)).Text(":\n").
				Quote("source", s.text, a.origin(s.shown)))
		}
	}
	return view.List("reads", shown)
}

// candidatesView shows the lines of some units and nothing else.
func (a *analysis) candidatesView(units []int) *irindex.Prompt {
	return irindex.New().List("declarations", a.unitLines(units))
}

func inRange(units []int, unit int) bool {
	_, found := slices.BinarySearch(units, unit)
	return found
}

func (a *analysis) firstUnitIn(lines record.Range) int {
	for _, unit := range a.owner[lines[0] : lines[1]+1] {
		if unit > 0 {
			return unit
		}
	}
	return 0
}

// tellingImports returns the imports that set some declarations apart from the
// rest. One that a good share of them use, or none, tells only about the file.
func (l *layout) tellingImports() map[string]bool {
	users := map[string]int{}
	for i := range l.Decls {
		for _, used := range l.Decls[i].Uses {
			if d := &l.Decls[used]; d.Kind == record.Import {
				users[d.Name]++
			}
		}
	}
	telling := map[string]bool{}
	for name, n := range users {
		if n <= 2 || n <= len(l.units)/8 {
			telling[name] = true
		}
	}
	return telling
}

// importsView lists the imports that do not stand on the lines of their users.
func (a *analysis) importsView() *irindex.Prompt {
	listed := maps.Clone(a.telling)
	view, lead := irindex.New(), "imports: "
	for i := range a.Decls {
		if d := &a.Decls[i]; d.Kind == record.Import && !listed[d.Name] {
			view.Text(lead).Quote("import", oneLine(d.Name), a.importOrigin(d, d.Name))
			listed[d.Name], lead = true, ", "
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

// unitLine is a unit's number, signature, other names, members, comment and
// references.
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
	first, last := a.units[unit-1][0], unit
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
	signature := lead.Signature
	for _, i := range a.units[unit-1] {
		for _, used := range a.Decls[i].Uses {
			switch d := &a.Decls[used]; {
			case d.Kind == record.Import:
				if a.telling[d.Name] && !strings.Contains(signature, shortImport(d.Name)+".") {
					imports = append(imports, d)
				}
			case d.Unit != unit && a.lead(d.Unit).Name != lead.Owner && (d.Kind != record.Type || !strings.Contains(signature, d.Name)):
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
	pieces := make([]*irindex.Prompt, 0, len(units)+1)
	quote := func(piece *irindex.Prompt, first, last int) {
		if first <= last {
			piece.Quote("source", indent(a.Index.Text(first, last)), a.origin(record.Range{first, last}))
		}
		pieces = append(pieces, piece)
	}
	quote(irindex.New(), lines[0], a.lead(units[0]).Line-1)
	for i, unit := range units {
		last := lines[1]
		if i+1 < len(units) {
			last = a.lead(units[i+1]).Line - 1
		}
		quote(irindex.New().Value("id", strconv.Itoa(unit)).Text(" "), a.lead(unit).Line, last)
	}
	return irindex.New().List("source", pieces)
}

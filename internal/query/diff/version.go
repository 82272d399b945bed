package diff

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/internal/text/words"
	"irisd/stages/outline"
	"irisd/store"
)

// A version is a file in one scan. Only as much is loaded as has to be compared.
type version struct {
	*record.Entry
	result  *record.Result
	decls   []*decl
	imports map[string][]string // by module, as importsOf returns them
	source  string
	damaged bool
}

// A decl is a declaration in one version.
type decl struct {
	*record.Decl
	file       *version
	block      int
	name       string // with its owner, and empty for a statement
	overloaded bool
	// code is its own lines, without those of its members.
	code, comments string
	vocabulary     []string // sorted, and made on first use
	// twin is the same declaration in the other scan.
	twin *decl
}

// stayed reports whether the declaration is also in the other version of its file.
func (d *decl) stayed(other *version) bool { return d.twin != nil && d.twin.file == other }

// isHashOnly reports whether the file was noted by its hash, and not stored.
func (v *version) isHashOnly() bool { return v.Skipped != "" && v.Hash != record.Hash{} }

func (v *version) class() outline.Class { return outline.TraitsOf(v.Language).Class }

func (v *version) isByLocalAnalyst() bool {
	return v.result != nil && v.result.Metadata.Analyst == record.LocalAnalyst
}

// declarations returns none for a file that the scan lacks.
func (v *version) declarations() []*decl {
	if v == nil {
		return nil
	}
	return v.decls
}

// loadResults loads the result of each version that has one.
func loadResults(db *store.DB, pairs []*pair) error {
	var versions []*version
	var entries []record.Entry
	for _, p := range pairs {
		for _, v := range []*version{p.before, p.after} {
			if v != nil && v.HasResult() {
				versions = append(versions, v)
				entries = append(entries, *v.Entry)
			}
		}
	}
	return query.EachResult(db, entries, func(i int, result *record.Result) bool {
		versions[i].result = result
		versions[i].damaged = result == nil
		return true
	})
}

func (v *version) loadDecls(db *store.DB) error {
	if v == nil || v.damaged {
		return nil
	}
	var source string
	outline, err := db.Outline(v.OutlineKey())
	if err == nil {
		source, err = db.Source(v.Hash)
	}
	if errors.Is(err, store.ErrNotFound) {
		v.damaged = true
		return nil
	} else if err != nil {
		return err
	}
	v.source = source
	lines := strings.Split(source, "\n")
	v.readDecls(outline, lines)
	v.imports = importsOf(outline, lines)
	return nil
}

func (v *version) readDecls(outline *record.Outline, lines []string) {
	blockAt := map[int]int{}
	for b, block := range v.result.Blocks {
		for _, r := range block.Ranges {
			for line := r[0]; line <= r[1]; line++ {
				blockAt[line] = b
			}
		}
	}
	members := map[int][]*record.Decl{}
	for i, parent := range outline.Parents() {
		members[parent] = append(members[parent], &outline.Decls[i])
	}
	namesakes := map[string]int{}
	for i := range outline.Decls {
		d := &outline.Decls[i]
		if block, placed := blockAt[d.Line]; placed && d.Kind != record.Import {
			namesakes[d.FullName()]++
			v.decls = append(v.decls, &decl{
				Decl: d, file: v, block: block, name: d.FullName(), code: ownLines(d, members[i], lines),
				comments: strings.Join(strings.Fields(d.Leading+" "+d.Trailing), " "),
			})
		}
	}
	for _, d := range v.decls {
		d.overloaded = d.name != "" && namesakes[d.name] > 1
	}
}

// report describes a declaration, and leaves its change to the caller.
func (d *decl) report() Declaration {
	report := Declaration{Name: d.name, Kind: d.Kind, Line: d.Line}
	if d.name == "" {
		first, _, _ := strings.Cut(d.code, "\n")
		report.Name = phrase.Clip(cmp.Or(d.Signature, first), 80)
	} else if d.overloaded {
		report.Signature = d.Signature
	}
	return report
}

// ownLines returns a declaration's code as if it were not indented. That of a
// container lacks its members and the blank lines between them.
func ownLines(d *record.Decl, members []*record.Decl, lines []string) string {
	var code strings.Builder
	var indent string
	isContainer := len(members) > 0
	for n := d.Start; n <= min(d.End, len(lines)); n++ {
		for len(members) > 0 && members[0].Bottom < n {
			members = members[1:]
		}
		line := strings.TrimRight(lines[n-1], " \t\r")
		if n == d.Start {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		inMember := len(members) > 0 && members[0].Top <= n
		if n > d.Line && isContainer && (line == "" || inMember) {
			continue
		}
		code.WriteString(strings.TrimPrefix(line, indent))
		code.WriteByte('\n')
	}
	return code.String()
}

// similarity is the share of their words that two declarations have in common.
func similarity(a, b *decl) float64 {
	if a.code == b.code {
		return 1
	}
	x, y := a.words(), b.words()
	shared := 0
	for _, word := range x {
		if _, found := slices.BinarySearch(y, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(x)+len(y)))
}

func (d *decl) words() []string {
	if d.vocabulary == nil {
		d.vocabulary = slices.Compact(slices.Sorted(words.All(d.code)))
	}
	return d.vocabulary
}

package impact

// This file finds the target that a user's words name.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/phrase"
	"irisd/internal/text/suggest"
	"irisd/store"
)

// An Unclear is the error for a name that fits no target, or several.
type Unclear struct {
	Name      string
	Ambiguous bool
	// Candidates are what may have been meant, each as Find takes it.
	Candidates []string
}

func (e *Unclear) Error() string {
	const most = 12
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%s is ambiguous; name one of its %s: %s", e.Name, phrase.Count(len(e.Candidates), "declaration"), few(e.Candidates, most))
	case len(e.Candidates) > 0:
		return fmt.Sprintf("the scan has nothing called %s; the nearest: %s", e.Name, few(e.Candidates, most))
	}
	return fmt.Sprintf("the scan has no file, folder or declaration called %s; check the name with search, and scan again if it is new", e.Name)
}

var errNoTarget = errors.New("there is no target; name a file, a folder or a declaration")

// FindAll is Find for each of a few texts.
func FindAll(place *query.Place, texts []string) ([]Target, error) {
	const most = 200
	if len(texts) == 0 {
		return nil, errNoTarget
	}
	if len(texts) > most {
		return nil, fmt.Errorf("there are %d targets; give at most %d, or name their folder", len(texts), most)
	}
	var targets []Target
	for _, text := range texts {
		target, err := Find(place, text)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// Find returns the target that some text names at or below a place. The text is
// a path, a name such as "total", "Cart.total" or "Cart::total", or a file with a
// colon and then a name, a block or a line. A path is absolute, or starts from the
// root or from the place. The disk is never consulted.
func Find(place *query.Place, text string) (Target, error) {
	if strings.TrimSpace(text) == "" {
		return Target{}, errors.New("a target is empty; name a file, a folder or a declaration")
	}
	if relative, inside := record.RelativeTo(query.BaseOf(place.Scan), text); inside {
		text = "./" + relative
	}
	at, entries, err := lookUp(place, text)
	if err != nil || entries != nil {
		return Target{Path: at}, err
	}
	for i, c := range text {
		if c != ':' {
			continue
		}
		at, entries, err := lookUp(place, text[:i])
		if err != nil {
			return Target{}, err
		}
		if len(entries) == 1 && entries[0].Path == at {
			return findInFile(place, &entries[0], strings.TrimLeft(text[i:], ":"))
		}
	}
	if strings.Contains(text, "/") || strings.Contains(strings.ReplaceAll(text, "::", ""), ":") {
		return Target{}, explainMissing(place, text, nil)
	}
	return FindName(place, text)
}

// lookUp returns a path from the root, and the files there, if there are any.
func lookUp(place *query.Place, name string) (at string, entries []record.Entry, err error) {
	at = path.Clean(name)
	if !record.Within(at, place.Path) || at == "." {
		at = strings.TrimSuffix(path.Join("/", place.Path, at), "/")
		at = strings.TrimPrefix(at, "/")
	}
	if name == "" || strings.HasPrefix(path.Clean(name)+"/", "../") {
		return at, nil, nil
	}
	entries, err = place.DB().Entries(place.Scan.Snapshot, at)
	if errors.Is(err, store.ErrNotFound) {
		return at, nil, nil
	}
	return at, entries, err
}

// explainMissing says that a path was deleted, or offers the files of that name,
// or else some near declarations.
func explainMissing(place *query.Place, text string, near []string) error {
	name, _, _ := strings.Cut(text, ":")
	at, _, err := lookUp(place, name)
	if err != nil {
		return err
	}
	_, absence := query.InScan(place.DB(), place.Scan, at).Entries()
	missing, isMissing := errors.AsType[*query.NotInScan](absence)
	if isMissing && missing.WasThere {
		return explainGone(place, text, missing)
	}
	_, err = place.DB().EachEntry(place.Scan.Snapshot, func(e *record.Entry) {
		if path.Base(e.Path) == path.Base(name) && record.Within(e.Path, place.Path) {
			near = append(near, e.Path)
		}
	})
	if err != nil {
		return err
	}
	if isMissing && len(near) == 0 && strings.Contains(name, "/") {
		return explainGone(place, text, missing)
	}
	return explainGone(place, text, &Unclear{Name: text, Candidates: near})
}

// A match is a declaration that has the name which was asked for.
type match struct{ path, name string }

func (m match) String() string { return m.path + ":" + m.name }

func (m match) target() Target { return Target{Path: m.path, Names: []string{m.name}} }

func ambiguous(text string, matches []match) error {
	e := &Unclear{Name: text, Ambiguous: true}
	for _, m := range matches {
		e.Candidates = append(e.Candidates, m.String())
	}
	return e
}

// splitName returns the last two parts of a qualified name. Owner may be empty.
func splitName(text string) (owner, name string) {
	parts := strings.FieldsFunc(strings.TrimSuffix(text, "()"), func(c rune) bool { return strings.ContainsRune(`.:#\`, c) })
	if len(parts) == 0 {
		return "", text
	}
	if len(parts) > 1 {
		owner = parts[len(parts)-2]
	}
	return owner, parts[len(parts)-1]
}

// matchesIn lists a file's declarations of a name, each full name once. The owner
// of one that has none may be given as its file or its package.
func matchesIn(file string, outline *record.Outline, owner, name string) []match {
	var matches []match
	for i := range outline.Decls {
		d := &outline.Decls[i]
		if d.Name != name || d.Kind == record.Import {
			continue
		}
		isModule := d.Owner == "" && (owner == stemOf(file) || owner == path.Base(path.Dir(file)))
		isConstructor := d.Owner == name && owner != name
		m := match{file, d.FullName()}
		if (owner == "" || owner == d.Owner || isModule) && !isConstructor && !slices.Contains(matches, m) {
			matches = append(matches, m)
		}
	}
	return matches
}

// FindName is Find for text that can only be a declaration's name. The target has one name.
func FindName(place *query.Place, text string) (Target, error) {
	owner, name := splitName(text)
	entries, err := containing(place, owner, name)
	if err != nil {
		return Target{}, err
	}
	matches, err := declaring(place.DB(), entries, owner, name)
	if err != nil {
		return Target{}, err
	}
	if len(matches) == 0 && owner != "" {
		// A module need not mention its own name.
		entries, err = containing(place, name)
		if err != nil {
			return Target{}, err
		}
		matches, err = declaring(place.DB(), entries, owner, name)
		if err != nil {
			return Target{}, err
		}
	}
	// Outside Go, what a package exports goes before a name that only lies in its folder.
	isOwned := func(m match) bool {
		return record.OwnerOf(m.name) != "" || stemOf(m.path) == owner || path.Ext(m.path) == ".go"
	}
	if owner != "" && !slices.ContainsFunc(matches, isOwned) {
		resolved, err := resolving(place, owner, name)
		if err != nil {
			return Target{}, err
		}
		if len(resolved) > 0 {
			matches = resolved
		}
	}
	switch len(matches) {
	case 0:
		others, err := declaring(place.DB(), entries, "", name)
		if err != nil {
			return Target{}, err
		}
		// A package is commonly written for a name from anywhere below it.
		if len(others) == 1 && slices.Contains(strings.Split(path.Dir(others[0].path), "/"), owner) {
			return others[0].target(), nil
		}
		var near []string
		for _, m := range others {
			near = append(near, m.String())
		}
		return Target{}, explainMissing(place, text, near)
	case 1:
		return matches[0].target(), nil
	}
	return Target{}, ambiguous(text, matches)
}

// resolving lists what a name leads to in the types or modules called owner, though
// their outlines lack it: it is inherited, re-exported or a field.
func resolving(place *query.Place, owner, name string) ([]match, error) {
	graph, err := links.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	found, err := place.Members(graph, owner, name)
	if err != nil {
		return nil, err
	}
	for _, file := range graph.Files() {
		if record.Within(file, place.Path) && moduleOf(file) == owner {
			exported, err := graph.Member(file, "", name)
			if err != nil {
				return nil, err
			}
			found = append(found, exported...)
		}
	}
	return matchesOf(place, found), graph.Err()
}

// matchesOf lists the declarations at or below a place that some references lead to, each once.
func matchesOf(place *query.Place, references []links.Reference) (matches []match) {
	for _, r := range references {
		m := match{r.File, r.Name}
		if record.Within(m.path, place.Path) && !slices.Contains(matches, m) {
			matches = append(matches, m)
		}
	}
	return matches
}

// declaring lists the declarations of a name in some files. It looks in tests and
// examples only if the product has none, and leaves out a definition's prototype.
func declaring(db *store.DB, entries []record.Entry, owner, name string) ([]match, error) {
	var product, others []record.Entry
	for _, e := range entries {
		if role.Of(e.Path) == role.Source {
			product = append(product, e)
		} else {
			others = append(others, e)
		}
	}
	matches, err := matchesAmong(db, product, owner, name)
	if err == nil && len(matches) == 0 {
		matches, err = matchesAmong(db, others, owner, name)
	}
	if len(matches) == 2 && matches[0].name == matches[1].name && isHeader(matches[0].path) != isHeader(matches[1].path) {
		matches = slices.DeleteFunc(matches, func(m match) bool { return isHeader(m.path) })
	}
	return matches, err
}

func matchesAmong(db *store.DB, entries []record.Entry, owner, name string) ([]match, error) {
	var matches []match
	for batch := range slices.Chunk(entries, batchSize) {
		keys := make([]record.FileKey, len(batch))
		for i := range batch {
			keys[i] = batch[i].OutlineKey()
		}
		outlines, err := db.OutlinesDeclaring(keys, name)
		if err != nil {
			return nil, err
		}
		for i, outline := range outlines {
			if outline != nil {
				// An implementation has its type's name, but does not declare the type.
				outline.Decls = slices.DeleteFunc(outline.Decls, func(d record.Decl) bool { return d.Syntax == "impl_item" })
				matches = append(matches, matchesIn(batch[i].Path, outline, owner, name)...)
			}
		}
	}
	return matches, nil
}

// findInFile finds a declaration by its name or by one of its lines, or a block
// by its id or its label.
func findInFile(place *query.Place, entry *record.Entry, text string) (Target, error) {
	db := place.DB()
	if !entry.HasResult() {
		return Target{}, fmt.Errorf("%s was not analysed, so its declarations are unknown; name the file alone", entry.Path)
	}
	outline, err := db.Outline(entry.OutlineKey())
	if err != nil {
		return Target{}, err
	}
	if line, err := strconv.Atoi(text); err == nil {
		return findLine(entry.Path, outline, line)
	}
	var names []string
	for i := range outline.Decls {
		if d := &outline.Decls[i]; d.Name != "" && d.Kind != record.Import {
			names = append(names, d.FullName())
		}
	}
	if slices.Contains(names, text) {
		return match{entry.Path, text}.target(), nil
	}
	owner, name := splitName(text)
	matches := matchesIn(entry.Path, outline, owner, name)
	if len(matches) == 1 {
		return matches[0].target(), nil
	}
	if len(matches) > 1 {
		return Target{}, ambiguous(entry.Path+":"+text, matches)
	}
	results, err := db.Results([]record.FileKey{entry.ResultKey()})
	if err != nil {
		return Target{}, err
	}
	for _, block := range cmp.Or(results[0], &record.Result{}).Blocks {
		if block.ID == strings.Trim(text, "[]") || strings.EqualFold(block.Label, text) {
			return blockTarget(entry.Path, outline, &block), nil
		}
		names = append(names, block.ID)
	}
	graph, err := links.Open(db, place.Scan)
	if err != nil {
		return Target{}, err
	}
	members, err := graph.Member(entry.Path, owner, name)
	if err != nil {
		return Target{}, err
	}
	if matches := matchesOf(place, members); len(matches) == 1 {
		return matches[0].target(), nil
	}
	unclear := &Unclear{Name: entry.Path + ":" + text}
	if nearest, _ := suggest.Nearest(text, names); nearest != "" {
		unclear.Candidates = []string{entry.Path + ":" + nearest}
	}
	return Target{}, explainGone(place, text, unclear)
}

func findLine(file string, outline *record.Outline, line int) (Target, error) {
	// Members follow their containers, so the last that holds the line is innermost.
	for _, d := range slices.Backward(outline.Decls) {
		if d.Top <= line && line <= d.Bottom && d.Name != "" && d.Kind != record.Import {
			return match{file, d.FullName()}.target(), nil
		}
	}
	return Target{}, fmt.Errorf("line %d of %s is in no declaration; give another line, or name the file alone", line, file)
}

// blockTarget stands for the whole file if the block declares no name, since its
// statements may then bear on anything there.
func blockTarget(file string, outline *record.Outline, block *record.Block) Target {
	target := Target{Path: file, Block: block.Label}
	for i := range outline.Decls {
		d := &outline.Decls[i]
		inBlock := slices.ContainsFunc(block.Ranges, func(r record.Range) bool { return r[0] <= d.Line && d.Line <= r[1] })
		if inBlock && d.Name != "" && d.Kind != record.Import && !slices.Contains(target.Names, d.FullName()) {
			target.Names = append(target.Names, d.FullName())
		}
	}
	return target
}

// few joins at most so many items, and counts the rest.
func few(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:most], ", "), phrase.Number(len(items)-most))
}

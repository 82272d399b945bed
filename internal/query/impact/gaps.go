package impact

// This file lists what an answer could not resolve.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/index/search"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/phrase"
)

// A Gap is a reason why an answer may lack something.
type Gap struct {
	// Kind is one of the words in docs/impact.md.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Paths lists the files that it is about.
	Paths []string `json:"paths"`
}

// NothingFound is the kind of gap that an answer without dependants has.
const NothingFound = "nothing_found"

// shownInMessage is how many paths or names a message gives.
const shownInMessage = 3

type gaps []Gap

func (g *gaps) add(kind, message string) {
	*g = append(*g, Gap{Kind: kind, Message: message + ".", Paths: []string{}})
}

// addAbout adds a gap if it is about any files.
func (g *gaps) addAbout(kind, message string, paths []string) {
	if len(paths) > 0 {
		*g = append(*g, Gap{Kind: kind, Message: message + ": " + few(paths, shownInMessage) + ".", Paths: paths})
	}
}

func findGaps(w *walk, files []File, past *history, isCurrent bool) ([]Gap, error) {
	g := gaps{}
	if len(files) == 0 {
		g.add(NothingFound, "No other file was found to depend on it, which does not make a change safe: "+
			"reflection, names in strings, templates and other repositories are not seen")
	}
	if !isCurrent {
		g.addStale(w)
	}
	unread := slices.DeleteFunc(w.graph.Unread(), func(e record.Entry) bool { return !w.holds(e.Path) })
	if err := g.addUnread(w, unread); err != nil {
		return nil, err
	}
	if err := g.addUnlinkedMentions(w, unread); err != nil {
		return nil, err
	}
	if err := g.addUnknownCalls(w); err != nil {
		return nil, err
	}
	g.addMissingImports(w)
	g.addTopLevel(w)
	g.addLimits(w)
	if w.stoppedAt > 0 {
		g.add("depth", fmt.Sprintf("Files beyond distance %d were not followed; ask for a greater depth", w.stoppedAt))
	}
	if len(w.changed) > mostImplementers {
		g.add("interfaces", fmt.Sprintf("Calls through interfaces, base classes and prototypes are followed only for targets of up to %d files", mostImplementers))
	}
	if w.place.Path != "" {
		g.add("scope", "Only "+w.place.Path+" was looked at, and files outside it may depend on it too")
	} else if narrowness := w.place.Narrowness(); narrowness != "" {
		g.add("scope", narrowness)
	}
	if past.lack != "" {
		g.add("history", past.lack)
	}
	return g, nil
}

// addStale lists the linked files of a work tree that were written or deleted
// after its scan began.
func (g *gaps) addStale(w *walk) {
	near := slices.AppendSeq(slices.Collect(maps.Keys(w.changed)), maps.Keys(w.dependants))
	stale := w.place.EditedLinked(w.graph, w.place.Path, near)
	g.addAbout("stale", "Scan again, since the scan is older than the last change to "+phrase.Count(len(stale), "file"), stale)
}

// addTopLevel lists the files of the targets that use one outside any declaration, as
// in filling a table of handlers. Whatever reads that table is not linked to the target.
func (g *gaps) addTopLevel(w *walk) {
	g.addAbout("top_level", "Code outside any declaration uses it, so whatever loads the file may depend on it too", slices.Sorted(maps.Keys(w.topLevel)))
}

// addUnread lists the targets and the other code whose references are not known.
func (g *gaps) addUnread(w *walk, unread []record.Entry) error {
	failed, err := failedFiles(w.scope, unread)
	if err != nil {
		return err
	}
	hasFailed := func(file string) bool {
		_, found := slices.BinarySearch(failed, file)
		return found
	}
	isUnlinkedTarget := func(e *record.Entry) bool {
		return w.changed.has(e.Path) && !w.graph.Has(e.Path) && (len(w.changed) == 1 || query.IsCode(e.Path, e.Language))
	}
	var unlinked, skipped []string
	for _, file := range slices.Sorted(maps.Keys(w.changed)) {
		if !hasFailed(file) && isUnlinkedTarget(w.entries[file]) {
			unlinked = append(unlinked, file)
		}
	}
	for i := range unread {
		if e := &unread[i]; e.Skipped != "" && e.Failed == "" && mayHoldCode(e) && !isUnlinkedTarget(e) {
			skipped = append(skipped, e.Path)
		}
	}
	g.addAbout("not_linked", "The scan skipped these targets or does not link their language, so their users are unknown", unlinked)
	g.addAbout("failed", "The scan has no current result for "+phrase.Count(len(failed), "file")+"; scan again", failed)
	g.addAbout("skipped", "The scan skipped "+phrase.Count(len(skipped), "path")+" that may hold code", skipped)

	partial, err := partlyParsed(w)
	g.addAbout("partial", "These were only partly parsed, so uses may be missing", partial)
	return err
}

// failedFiles lists, by path, those that the scan failed on, and those whose results a later scan has outdated.
func failedFiles(s *scope, unread []record.Entry) (failed []string, err error) {
	outdated, err := s.entriesOf(s.place.AllOutdated())
	for _, e := range outdated {
		if e.HasResult() {
			failed = append(failed, e.Path)
		}
	}
	for i := range unread {
		if unread[i].Failed != "" {
			failed = append(failed, unread[i].Path)
		}
	}
	slices.Sort(failed)
	return slices.Compact(failed), err
}

// mayHoldCode tells skipped code, and folders of it, from images and the data of tests.
func mayHoldCode(e *record.Entry) bool {
	isCode := e.IsPassedOver() || e.IsRuledOut() || e.Language != "" && query.IsCode(e.Path, e.Language)
	return isCode && role.IsCode(e.Path) && !strings.Contains("/"+e.Path, "/testdata/")
}

// addUnlinkedMentions lists the code that holds a target's name, in languages
// that are not linked: a Scala file may use a Java class.
func (g *gaps) addUnlinkedMentions(w *walk, unread []record.Entry) error {
	var names []string
	for _, file := range slices.Sorted(maps.Keys(w.changed)) {
		if w.isWhole(file) && !slices.Contains(indexStems, stemOf(file)) {
			names = append(names, stemOf(file))
		}
		names = append(names, w.changed[file]...)
	}
	isUnlinked := func(e record.Entry) bool {
		return e.HasResult() && !links.Links(e.Language) && !w.changed.has(e.Path) && query.IsCode(e.Path, e.Language)
	}
	var unlinked []string
	for _, e := range unread {
		if isUnlinked(e) {
			unlinked = append(unlinked, e.Path)
		}
	}
	if len(unlinked) == 0 || len(names) > mostNames {
		w.cut[namesLimit] = unlinked
		return nil
	}
	var paths []string
	for _, name := range names {
		entries, err := containing(w.place, name)
		if err != nil {
			return err
		}
		for i := range entries {
			if isUnlinked(entries[i]) {
				paths = append(paths, entries[i].Path)
			}
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	g.addAbout("not_linked", "Its name is in "+phrase.Count(len(paths), "file")+" of a language that is not linked", paths)
	return nil
}

// partlyParsed lists the targets and their own users that have syntax errors.
func partlyParsed(w *walk) ([]string, error) {
	if w.place.Scan.Files.Partial == 0 {
		return nil, nil
	}
	paths := slices.Collect(maps.Keys(w.changed))
	for file, d := range w.dependants {
		if d.distance == 1 && !w.changed.has(file) {
			paths = append(paths, file)
		}
	}
	slices.Sort(paths)
	entries, err := w.entriesOf(paths)
	if err != nil {
		return nil, err
	}
	keys := make([]record.FileKey, len(entries))
	for i, e := range entries {
		keys[i] = e.ResultKey()
	}
	presences, err := w.db.Probe(keys)
	var partial []string
	for i, presence := range presences {
		if presence.Partial {
			partial = append(partial, entries[i].Path)
		}
	}
	return partial, err
}

// seekMethods returns files that have the name of one of some methods, whether the walk has read them or not.
func (g *gaps) seekMethods(w *walk, names []string) (files []string, err error) {
	var common []string
	for _, name := range names {
		entries, err := containingAtMost(w.place, mostMentions, name)
		if errors.Is(err, search.ErrTooCommon) {
			common = append(common, name)
		} else if err != nil {
			return nil, err
		}
		for i := range entries {
			if i < quickFiles {
				files = append(files, entries[i].Path)
			} else if _, isRead := w.references[entries[i].Path]; !isRead {
				w.cut[callersLimit] = append(w.cut[callersLimit], entries[i].Path)
			}
		}
	}
	if len(common) > 0 {
		g.add("limit", fmt.Sprintf("Calls of %s on values of unknown type were sought only in files linked to the targets, since over %s have such a name",
			few(common, shownInMessage), phrase.Count(mostMentions, "file")))
	}
	return files, nil
}

// addUnknownCalls lists the files that call a changed method's name on a value of
// unknown type. For a few methods it searches the whole scan, and otherwise only
// the files that the walk has read.
func (g *gaps) addUnknownCalls(w *walk) error {
	methods := map[string]bool{}
	for _, d := range w.declarations {
		if d.Kind == record.Function && d.Owner != "" && !slices.Contains(record.Constructors, d.Name) {
			methods[d.Name] = true
		}
	}
	files := slices.Collect(maps.Keys(w.references))
	if len(methods) <= mostMethods {
		mentioning, err := g.seekMethods(w, slices.Sorted(maps.Keys(methods)))
		if err != nil {
			return err
		}
		files = append(files, mentioning...)
	} else if len(w.references) < w.graph.Count() {
		g.add("limit", fmt.Sprintf("The targets have over %d methods, so calls of them on values of unknown type were sought only in files linked to them", mostMethods))
	}
	slices.Sort(files)
	if err := w.readReferences(files); err != nil {
		return err
	}
	called := map[string]bool{}
	var callers []string
	for _, file := range slices.Compact(files) {
		references, err := w.referencesOf(file)
		if err != nil {
			return err
		}
		for i := range references {
			r := &references[i]
			if r.File == "" && methods[record.MemberOf(r.Name)] && !w.isWhole(file) {
				called[record.MemberOf(r.Name)] = true
				callers = append(callers, file)
			}
		}
	}
	callers = slices.Compact(callers)
	g.addAbout("unknown_type", fmt.Sprintf("Calls of %s on values of unknown type may lead to it, in %s",
		few(slices.Sorted(maps.Keys(called)), shownInMessage), phrase.Count(len(callers), "file")), callers)
	return nil
}

// addMissingImports lists the files with an import that leads nowhere, and that
// is named like a target, its file or its folder.
func (g *gaps) addMissingImports(w *walk) {
	names := map[string]bool{}
	wholeModules := map[string]bool{}
	for file := range w.changed {
		names[stemOf(file)] = true
		names[stemOf(record.FolderOf(file))] = true
		if w.isWhole(file) {
			wholeModules[moduleOf(file)] = true
		}
	}
	declared := map[string]bool{}
	for _, d := range w.declarations {
		declared[d.FullName()] = true
	}
	isNear := func(imported string) bool {
		name, module := splitMissing(imported)
		if name != "" {
			return declared[name] || slices.ContainsFunc(lastParts(module), func(part string) bool { return wholeModules[part] })
		}
		return slices.ContainsFunc(lastParts(module), func(part string) bool { return names[part] })
	}
	var importers []string
	imports := map[string]bool{}
	for _, missing := range w.graph.AllMissing() {
		if w.holds(missing.Path) && isNear(missing.Import) {
			imports[missing.Import] = true
			importers = append(importers, missing.Path)
		}
	}
	importers = slices.Compact(importers)
	g.addAbout("missing_import", fmt.Sprintf("Imports of %s lead nowhere and may mean it, in %s",
		few(slices.Sorted(maps.Keys(imports)), shownInMessage), phrase.Count(len(importers), "file")), importers)
}

// splitMissing divides an import that leads nowhere. The name is "" if it is the
// module that is missing, and not a name in it.
func splitMissing(imported string) (name, module string) {
	if name, module, ok := strings.Cut(imported, " from "); ok {
		return name, module
	}
	return "", imported
}

// lastParts returns the last two parts of a module's path, one of which may be an extension.
func lastParts(module string) []string {
	parts := strings.FieldsFunc(module, func(c rune) bool { return strings.ContainsRune(`/.:\`, c) })
	return parts[max(0, len(parts)-2):]
}

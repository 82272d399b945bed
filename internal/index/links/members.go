package links

// This file answers the questions for which a file must be resolved again.

import (
	"fmt"

	"irisd/stages/xrefs"
)

// askFile is ask for a question about a loaded file, at which the resolver has begun.
// The answer is the zero value if the file is not linked.
func askFile[T any](g *Graph, path string, question func(*resolver, *file) T) (T, error) {
	return ask(g, func(t *tables) (none T) {
		if g.resolver == nil {
			g.resolver = &resolver{project: newProject(g.db, g.scan.Root, storedCatalog{t})}
		}
		r := g.resolver
		defer func() {
			// After a failed read the catalog may name a file that it then lacks, which no
			// language expects. The answer is thrown away, and ask deals with the failure.
			if t.pager.err != nil {
				_ = recover()
			}
		}()
		f := r.file(path)
		if f == nil || !f.isLinked() {
			return none
		}
		r.load(f)
		r.begin(f)
		return question(r, f)
	})
}

// Mentions returns every mention in a file, with its place. It reads and resolves the file again.
func (g *Graph) Mentions(path string) ([]Mention, error) {
	return askFile(g, path, func(r *resolver, f *file) (mentions []Mention) {
		full := r.extract(f, true)
		if full == nil {
			return nil
		}
		if !f.matches(full) {
			r.err = fmt.Errorf("the stored references of %s do not match its source; run irisd db repair", path)
			return nil
		}
		for _, ref := range full.Refs {
			if ref.Kind == xrefs.Imported {
				continue
			}
			for _, t := range r.appendTargets(nil, ref) {
				mentions = append(mentions, Mention{int(ref.Offset), t.reference(ref, holderName(symbol{f, ref.From}))})
			}
		}
		return mentions
	})
}

// Member returns what a name leads to in a type that a file declares or sees, or in the
// file itself if owner is "". It may be declared elsewhere, as an inherited method and a
// re-exported function are, or be in no outline, as a field is. Only File and Name are set.
func (g *Graph) Member(path, owner, name string) ([]Reference, error) {
	return askFile(g, path, func(r *resolver, f *file) (found []Reference) {
		for _, s := range r.member(r.ownerIn(f, owner), name).symbols {
			if info := s.info(); !info.Local && info.Kind != xrefs.Namespace {
				found = append(found, Reference{File: s.file.Path, Name: info.FullName()})
			}
		}
		return found
	})
}

// DeclaredNames returns the bare name of everything that a file declares, members included.
func (g *Graph) DeclaredNames(path string) ([]string, error) {
	return askFile(g, path, func(_ *resolver, f *file) (names []string) {
		for _, s := range f.symbols {
			if info := s.info(); !info.Local {
				names = append(names, info.Name)
			}
		}
		return names
	})
}

// ownerIn looks among all of a file's types first, since one in a namespace or in
// another type is not seen from the top.
func (r *resolver) ownerIn(f *file, owner string) value {
	top := symbol{f, xrefs.Top}
	if owner == "" {
		return top.value()
	}
	for _, s := range f.symbols {
		if info := s.info(); info.Kind == xrefs.Type && info.Name == owner && !info.Local {
			return s.value()
		}
	}
	return r.lookUp(top, owner)
}

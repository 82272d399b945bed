package diff

// This file links each declaration to its twin: the same one in the other scan.

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// alike is the similarity from which two pieces of code are taken for one
	// that was edited.
	alike = 0.5
	// maxNamesakes bounds the candidates that one declaration is compared with.
	maxNamesakes = 200
)

// matchWithin links the declarations of two versions of a file, from the surest
// evidence to the least, so that overloads and statements find their own twins.
func matchWithin(before, after []*decl) {
	linkEqual(before, after, func(d *decl) string { return d.name + "\n" + d.code + d.comments })
	linkEqual(before, after, nameAndCode)
	linkAlike(before, after, 0, func(d *decl) string {
		if d.name == "" {
			return ""
		}
		return d.name + "\n" + d.Signature
	})
	linkAlike(before, after, 0, func(d *decl) string { return d.name })
	linkAlike(before, after, alike, func(d *decl) string {
		if d.name != "" {
			return ""
		}
		return "statement in " + d.Owner
	})
	linkEqual(before, after, namelessCode)
}

// matchAcross links what left one file to what arrived in another. A name is
// not enough, since many files have a main or an init.
func matchAcross(before, after []*decl) {
	linkEqual(before, after, nameAndCode)
	linkAlike(before, after, (1+alike)/2, func(d *decl) string { return d.name })
}

func nameAndCode(d *decl) string { return d.name + "\n" + d.code }

// namelessCode is a declaration's code without its own name, so that it is equal
// for one that was only renamed. It is empty for a single line of code, which
// many declarations could share.
func namelessCode(d *decl) string {
	if d.name == "" || strings.Count(d.code, "\n") < 2 {
		return ""
	}
	code := d.code
	for _, name := range []string{d.Name, d.Owner} {
		if name != "" {
			code = strings.Join(splitAtWord(code, name), "\x00")
		}
	}
	return code
}

// splitAtWord splits text at the occurrences of word that are not part of a
// longer name.
func splitAtWord(text, word string) []string {
	inName := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		c := text[i]
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], word) && !inName(i-1) && !inName(i+len(word)) {
			parts = append(parts, text[start:i])
			start = i + len(word)
			i = start - 1
		}
	}
	return append(parts, text[start:])
}

// unlinked groups the declarations that lack a twin by key, unless it is empty.
func unlinked(decls []*decl, key func(*decl) string) map[string][]*decl {
	groups := map[string][]*decl{}
	for _, d := range decls {
		if d.twin == nil {
			if k := key(d); k != "" {
				groups[k] = append(groups[k], d)
			}
		}
	}
	return groups
}

// linkEqual links declarations with equal keys, in order.
func linkEqual(before, after []*decl, key func(*decl) string) {
	candidates := unlinked(after, key)
	for k, group := range unlinked(before, key) {
		for i, d := range group[:min(len(group), len(candidates[k]))] {
			d.twin, candidates[k][i].twin = candidates[k][i], d
		}
	}
}

// linkAlike links declarations with equal keys, the most similar first.
func linkAlike(before, after []*decl, least float64, key func(*decl) string) {
	type link struct {
		a, b  *decl
		score float64
	}
	candidates := unlinked(after, key)
	for k, group := range unlinked(before, key) {
		var links []link
		for i, a := range group {
			// Among very many candidates, only those at a similar position are compared.
			first := max(0, min(i-maxNamesakes/2, len(candidates[k])-maxNamesakes))
			near := candidates[k][first:]
			for _, b := range near[:min(len(near), maxNamesakes)] {
				if score := similarity(a, b); score >= least {
					links = append(links, link{a: a, b: b, score: score})
				}
			}
		}
		slices.SortStableFunc(links, func(x, y link) int { return cmp.Compare(y.score, x.score) })
		for _, l := range links {
			if l.a.twin == nil && l.b.twin == nil {
				l.a.twin, l.b.twin = l.b, l.a
			}
		}
	}
}

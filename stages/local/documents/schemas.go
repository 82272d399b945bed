package documents

// This file words schemas and build files by the things that they define.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/stages/outline"
)

// A topic words the names of one kind of declaration.
type topic struct{ one, many string }

// topics are listed by Decl.Syntax, where that is not already a noun with a plain plural.
var topics = map[string]topic{
	"create index": {"index", "indexes"}, "create policy": {"policy", "policies"}, "create proc": {"procedure", "procedures"},
	"insert": {"rows for", "rows for"}, "update": {"updates to", "updates to"}, "merge": {"updates to", "updates to"},
	"delete": {"deletions from", "deletions from"}, "truncate": {"deletions from", "deletions from"},
	"key": {"setting", "settings"}, "data": {"data source", "data sources"}, "extend": {"extension of", "extensions of"},
}

func topicOf(d *record.Decl) topic {
	verb, object, _ := strings.Cut(d.Syntax, " ")
	if t, ok := topics[d.Syntax]; ok {
		return t
	}
	switch {
	case d.Name == "":
		return topic{}
	case verb == "create":
		return topic{object, object + "s"}
	case verb == "alter":
		return topic{"changes to", "changes to"}
	case verb == "drop":
		return topic{"removal of", "removal of"}
	case d.Kind == record.Type && d.Signature == d.Name:
		return topic{"block", "blocks"}
	default:
		return topic{d.Syntax, d.Syntax + "s"}
	}
}

func describeSchema(f *outline.File) record.Answer {
	// Each definition is a block if there are few. Otherwise each kind is one.
	isDefinition := func(d *record.Decl) bool { return d.Kind == record.Type || d.Kind == record.Function }
	parts := gather(split(f, func(*record.Decl) bool { return false }), func(d *record.Decl) string {
		if isDefinition(d) {
			return d.Syntax + " " + d.Name
		}
		return topicOf(d).many
	})
	if len(parts) > maxBlocks {
		parts = gather(parts, func(d *record.Decl) string { return topicOf(d).many })
	}
	// The intent names the definitions, if there are any.
	top := members(f, nil)
	if slices.ContainsFunc(top, isDefinition) {
		top = slices.DeleteFunc(top, func(d *record.Decl) bool { return !isDefinition(d) })
	}
	return record.Answer{
		Intent: cmp.Or(opening(f), holdings(top), size(f)+"."),
		Groups: groups(parts, func(decls []*record.Decl) (string, string) {
			return schemaLabel(decls), cmp.Or(ownComment(decls), describeDefinition(f, decls), holdings(decls), statements(decls))
		}),
	}
}

// byTopic sorts the named declarations by their topics, in the order of appearance.
func byTopic(decls []*record.Decl) (order []topic, sorted map[topic][]*record.Decl) {
	sorted = map[topic][]*record.Decl{}
	for _, d := range decls {
		if d.Name == "" {
			continue
		}
		t := topicOf(d)
		if sorted[t] == nil {
			order = append(order, t)
		}
		sorted[t] = append(sorted[t], d)
	}
	return order, sorted
}

func (t topic) with(items []string, limit int) string {
	if len(items) == 1 {
		return t.one + " " + items[0]
	}
	return t.many + " " + series(items, limit)
}

// holdings says what is declared, as in "Tables owners and pets; view visits."
func holdings(decls []*record.Decl) string {
	order, sorted := byTopic(decls)
	if len(order) == 0 {
		return ""
	}
	var clauses []string
	for _, t := range order[:min(len(order), 4)] {
		clauses = append(clauses, t.with(names(sorted[t]), max(2, inSentence+1-len(order))))
	}
	return capitalise(strings.Join(clauses, "; ")) + "."
}

func schemaLabel(decls []*record.Decl) string {
	order, sorted := byTopic(decls)
	if len(order) == 0 {
		return "Statements"
	}
	if len(order) == 1 && len(names(decls)) == 1 {
		return capitalise(order[0].with(names(sorted[order[0]]), 1))
	}
	var nouns []string
	for _, t := range order {
		noun := t.many
		for _, preposition := range []string{" for", " to", " from", " of"} {
			noun = strings.TrimSuffix(noun, preposition)
		}
		nouns = append(nouns, noun)
	}
	return capitalise(series(nouns, inLabel))
}

// describeDefinition says what a single definition holds or needs, if anything.
func describeDefinition(f *outline.File, decls []*record.Decl) string {
	if len(decls) > 1 {
		return ""
	}
	d := decls[0]
	subject := capitalise(topicOf(d).one) + " " + d.Name
	_, afterColon, _ := strings.Cut(d.Signature, ": ")
	switch inside := contents(f, d); {
	case d.Syntax == "stage":
		return "Builds on " + baseImage(d) + "."
	case d.Syntax == "target" && afterColon != "":
		return subject + ", which depends on " + afterColon + "."
	case d.Kind == record.Type && len(inside) > 0:
		return subject + ", with " + series(inside, 2*inSentence) + "."
	default:
		return ""
	}
}

// statements lists the keywords of statements that name nothing.
func statements(decls []*record.Decl) string {
	var keywords []string
	for _, d := range decls {
		keywords = append(keywords, d.Syntax)
	}
	slices.Sort(keywords)
	return phrase.Count(len(decls), "statement") + ": " + series(slices.Compact(keywords), inSentence) + "."
}

package query

// This file finds what "Owner.name" means where the owner's outline lacks the name.

import (
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/index/search"
	"irisd/internal/record"
)

// Members returns the declarations that a name leads to in each type called owner, be they
// its own, inherited or fields. Both the types and the declarations are at or below the place.
func (p *Place) Members(graph *links.Graph, owner, name string) ([]links.Reference, error) {
	index, err := search.Open(p.db, p.Scan)
	if err != nil {
		return nil, err
	}
	entries, err := index.Containing(owner)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return !record.Within(e.Path, p.Path) || !graph.Has(e.Path) })
	isOwner := func(d record.Decl) bool { return d.Kind == record.Type && d.Name == owner }
	var members []links.Reference
	const batchSize = 256 // It bounds the outlines in memory.
	for batch := range slices.Chunk(entries, batchSize) {
		keys := make([]record.FileKey, len(batch))
		for i := range batch {
			keys[i] = batch[i].OutlineKey()
		}
		outlines, err := p.db.OutlinesDeclaring(keys, owner)
		if err != nil {
			return nil, err
		}
		for i, outline := range outlines {
			if outline == nil || !slices.ContainsFunc(outline.Decls, isOwner) {
				continue
			}
			found, err := graph.Member(batch[i].Path, owner, name)
			if err != nil {
				return nil, err
			}
			for _, member := range found {
				if record.Within(member.File, p.Path) && !slices.Contains(members, member) {
					members = append(members, member)
				}
			}
		}
	}
	return members, graph.Err()
}

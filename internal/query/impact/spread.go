package impact

// This file follows references inside one file, which add nothing to the distance.

import (
	"context"
	"maps"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/record"
)

// spreadWithin adds the declarations of a file that use its nodes in a frontier.
func (w *walk) spreadWithin(ctx context.Context, file string, f frontier) error {
	references, err := w.referencesOf(file)
	if err != nil || len(f[file]) == 0 {
		return err
	}
	mentions := indexMentions(file, references)
	for queue := slices.Sorted(maps.Keys(f[file])); len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, r := range mentions.leadingTo(queue[0]) {
			n, err := w.follow(f, file, r)
			if err != nil {
				return err
			}
			if n != nil && (!n.guess || w.changed.has(file)) && w.reach(f, n) {
				queue = append(queue, n.Name)
			}
		}
	}
	return nil
}

// A mentionIndex holds a file's references to its own declarations, by the name in
// use, by its owner, and by its last part.
type mentionIndex struct{ byName, byOwner, byMember map[string][]*links.Reference }

func indexMentions(file string, references []links.Reference) mentionIndex {
	x := mentionIndex{map[string][]*links.Reference{}, map[string][]*links.Reference{}, map[string][]*links.Reference{}}
	for i := range references {
		if r := &references[i]; r.File == file {
			x.byName[r.Name] = append(x.byName[r.Name], r)
			x.byOwner[record.OwnerOf(r.Name)] = append(x.byOwner[record.OwnerOf(r.Name)], r)
			x.byMember[record.MemberOf(r.Name)] = append(x.byMember[record.MemberOf(r.Name)], r)
		}
	}
	return x
}

// leadingTo returns the references to a declaration and to its members, and for a
// constructor those to its type.
func (x mentionIndex) leadingTo(name string) []*links.Reference {
	references := slices.Concat(x.byName[name], x.byOwner[name])
	if member := record.MemberOf(name); slices.Contains(record.Constructors, member) || member == record.OwnerOf(name) {
		references = append(references, x.byMember[record.OwnerOf(name)]...)
	}
	return references
}

package documents

import (
	"cmp"
	"slices"

	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/stages/outline"
)

// describeSettings words a file by its keys.
func describeSettings(f *outline.File) record.Answer {
	holdsMost := func(d *record.Decl) bool { return d.Depth == 0 && 3*lineCount(d) > 2*f.Lines }
	parts := split(f, holdsMost)
	// The line of a key that has been opened goes with its first member.
	for i := 0; i+1 < len(parts); i++ {
		if len(parts[i].leads) == 1 && holdsMost(parts[i].leads[0]) && parts[i+1].leads[0].Depth > 0 {
			parts[i+1].units = append(parts[i+1].units, parts[i].units...)
			parts = slices.Delete(parts, i, i+1)
		}
	}
	return record.Answer{
		Intent: cmp.Or(opening(f), settingsIntent(f)),
		Groups: groups(gather(parts, (*record.Decl).FullName), func(keys []*record.Decl) (string, string) {
			return cmp.Or(series(names(keys), inLabel), "Entries"), cmp.Or(ownComment(keys), describeKeys(f, keys))
		}),
	}
}

func settingsIntent(f *outline.File) string {
	top := members(f, nil)
	keys := names(top)
	if slices.Contains(keys, "apiVersion") && slices.Contains(keys, "kind") {
		objects := slices.DeleteFunc(top, func(d *record.Decl) bool { return d.Name != "kind" })
		return "A manifest of " + phrase.Count(len(objects), "Kubernetes object") + "."
	}
	if jobs := slices.IndexFunc(top, func(d *record.Decl) bool { return d.Name == "jobs" }); jobs >= 0 && slices.Contains(keys, "on") {
		if listed := contents(f, top[jobs]); len(listed) > 0 {
			return "A workflow with " + topic{"the job", "the jobs"}.with(listed, inSentence) + "."
		}
	}
	return describeKeys(f, top)
}

// describeKeys lists keys, or what is inside a single one.
func describeKeys(f *outline.File, keys []*record.Decl) string {
	listed := names(keys)
	if len(listed) == 0 {
		return "A list in " + f.Traits().Title + "."
	}
	if len(listed) > 1 {
		return "Settings for " + series(listed, inSentence) + "."
	}
	// A chain of single keys reads best as one path.
	key := keys[0]
	inside := members(f, key)
	for len(inside) == 1 && inside[0].Start == key.Start+1 && inside[0].End == key.End {
		key = inside[0]
		inside = members(f, key)
	}
	path := phrase.Clip(cmp.Or(key.FullName(), listed[0]), 2*maxName)
	if held := contents(f, key); len(held) > 0 {
		return "Settings for " + path + ": " + series(held, inSentence) + "."
	}
	return "Settings for " + path + "."
}

// opening returns what a file says of itself in a comment or a description.
func opening(f *outline.File) string { return commentSentence(f.Doc) }

// ownComment returns the comment of a declaration that has a block to itself.
func ownComment(decls []*record.Decl) string {
	if len(decls) > 1 {
		return ""
	}
	return commentSentence(decls[0].Summary)
}

package show

import (
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
)

// Limits say how much of a folder is listed. The zero value lists everything.
type Limits struct {
	// Depth is the number of levels to list.
	Depth int
	// Lines, if there is no Depth, asks for as many levels as hold at most this
	// many files and folders.
	Lines       int
	HideSkipped bool
	// CodeFirst sets apart the files that are not code, unless there are no others.
	CodeFirst bool
}

// A Folder lists the folders and files below a place, by path.
type Folder struct {
	Root string `json:"root"`
	query.Summary
	Folders []query.Summary `json:"folders"`
	Files   []Listing       `json:"files"`

	// Depth is the number of levels listed, or 0 for all. Collapsed are the
	// folders at the last level.
	Depth     int               `json:"-"`
	Collapsed []CollapsedFolder `json:"-"`
	// Unlisted counts the files beyond the depth or the lines, and Hidden the
	// skipped files that were left out.
	Unlisted int `json:"-"`
	Hidden   int `json:"-"`
	// Apart holds the paths that CodeFirst set apart by their role, most prominent first.
	Apart map[role.Role][]string `json:"-"`
}

// A CollapsedFolder is listed with the number of its files, and not their names.
type CollapsedFolder struct {
	Path  string
	Files int
}

// A Listing is a file without its blocks.
type Listing struct {
	Path     string `json:"path"`
	Role     string `json:"role,omitempty"`
	Intent   string `json:"file_intent,omitempty"`
	Analyst  string `json:"analyst,omitempty"`
	Stale    bool   `json:"stale,omitempty"`
	Partial  bool   `json:"partial,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
	Failed   string `json:"failed,omitempty"`
	Pending  bool   `json:"-"`
	Language string `json:"-"`
}

// describeFolder loads the results of only those files that it lists.
func describeFolder(place *query.Place, levels query.Levels, limits Limits) (*Folder, error) {
	folder := &Folder{Root: place.Scan.Root, Summary: levels.Summaries[0], Folders: levels.Summaries[1:], Depth: limits.Depth}
	entries := levels.Entries
	unread := unreadTally(levels.Unread)
	if limits.HideSkipped {
		entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return e.Skipped != "" })
		folder.Hidden = len(levels.Entries) - len(entries) + unread.Skipped
		unread.Files -= unread.Skipped
	}
	if limits.CodeFirst {
		entries, folder.Apart = setApart(entries, unread.Files > 0)
	}
	tree := listable{top: place.Path, entries: entries, unread: collapse(levels.Unread, limits)}

	fitToLines := limits.Depth == 0 && limits.Lines > 0
	if fitToLines {
		folder.Depth = tree.depthThatFits(limits.Lines)
	}
	listed := entries
	if folder.Depth > 0 {
		listed, folder.Collapsed = tree.cutAt(folder.Depth)
		folder.Folders = slices.DeleteFunc(folder.Folders, func(s query.Summary) bool {
			return levelOf(place.Path, s.Path) > folder.Depth
		})
	}
	if fitToLines { // Even one level may be too long.
		folder.Collapsed = folder.Collapsed[:min(len(folder.Collapsed), limits.Lines)]
		listed = listed[:min(len(listed), limits.Lines)]
	}
	folder.Unlisted = len(entries) + unread.Files - len(listed)

	var err error
	folder.Files, err = List(place, listed)
	return folder, err
}

// setApart divides entries into code, and the paths of the rest. A file that failed
// stays with the code, so that its reason is shown. If there is no code, and no more
// below them, nothing is set apart.
func setApart(entries []record.Entry, hasMore bool) (code []record.Entry, apart map[role.Role][]string) {
	if !hasMore && !slices.ContainsFunc(entries, func(e record.Entry) bool { return query.IsCode(e.Path, e.Language) }) {
		return entries, nil
	}
	apart = map[role.Role][]string{}
	for _, e := range entries {
		if query.IsCode(e.Path, e.Language) || e.Failed != "" {
			code = append(code, e)
		} else {
			part := role.Of(e.Path)
			apart[part] = append(apart[part], e.Path)
		}
	}
	for _, paths := range apart {
		slices.SortStableFunc(paths, func(a, b string) int { return prominence(b) - prominence(a) })
	}
	return code, apart
}

// prominence is highest for a path near the top, and lowest for a hidden one.
func prominence(path string) int {
	const hidden = 100
	return -strings.Count(path, "/") - hidden*strings.Count("/"+path, "/.")
}

// List returns a listing for each of some entries of a place.
func List(place *query.Place, entries []record.Entry) ([]Listing, error) {
	listings := make([]Listing, 0, len(entries))
	for f, err := range place.Files(entries) {
		if err != nil {
			return nil, err
		}
		listing := Listing{Path: f.Path, Role: f.Role, Language: f.Language, Stale: f.Stale, Skipped: f.Skipped, Failed: f.Failed, Pending: f.Pending}
		if f.Result != nil {
			listing.Intent = f.Intent
			listing.Analyst = f.Metadata.Analyst
			listing.Partial = f.Metadata.Partial != ""
		}
		listings = append(listings, listing)
	}
	return listings, nil
}

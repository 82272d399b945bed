package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"irisd/internal/record"
	"irisd/internal/source/walk"
)

// A Filter applies the rules to the files of one tree. It reads a folder's rules
// when it first meets a file below it. It is not safe for concurrent use.
type Filter struct {
	tree     *walk.Tree
	settings Settings
	flags    Paths

	// base is the scanned folder, as the names that lead to it from the top of
	// the file system or from the start of a URL.
	base     []string
	onDisk   bool
	plainTop int
	folders  map[string]*folder // by their names, joined
}

// NewFilter returns the filter of a tree. The patterns of flags start from the
// scanned folder, and overrule all others.
func NewFilter(tree *walk.Tree, settings Settings, flags Paths) *Filter {
	base := splitRoot(tree.Root)
	if tree.SingleFile {
		base = base[:len(base)-1]
	}
	settings.Repositories = slices.Clone(settings.Repositories)
	slices.SortStableFunc(settings.Repositories, func(a, b Repository) int { return cmp.Compare(a.Root, b.Root) })
	f := &Filter{tree: tree, settings: settings, flags: flags, base: base, onDisk: base[0] == "", folders: map[string]*folder{}}
	f.plainTop = f.findPlainTop()
	return f
}

// Excludes says why the rules as they are now leave out the file at a path in
// the folder or URL root. It returns "" if they do not.
func Excludes(ctx context.Context, settings Settings, root, path string) (reason string, err error) {
	verdict, err := NewFilter(&walk.Tree{Root: root}, settings, Paths{}).Check(ctx, path)
	return verdict.Excluded, err
}

// splitRoot returns the names of a root. Those of a path on disk begin with "". A
// repository's own folder stands for its work tree, whose files it holds.
func splitRoot(root string) []string {
	root = strings.TrimPrefix(root, "file://")
	root = strings.TrimSuffix(strings.TrimSuffix(root, "/"), "/.git")
	return strings.Split(root, "/")
}

// A Verdict is what the rules say about one file.
type Verdict struct {
	// Excluded says why the file is left out, if it is.
	Excluded string
	// Names are the repository's rules for names there. Files under the same rules
	// share the pointer.
	Names *Names
	// Language is what .gitattributes calls the file's, and HandWritten that it
	// denies that the file is generated. Only Select sets them.
	Language    string
	HandWritten bool
}

// Check applies the rules to the file at a path in the tree. An error means
// that a rule file cannot be used, and so that nothing may be sent.
func (f *Filter) Check(ctx context.Context, file string) (Verdict, error) {
	names := slices.Concat(f.base, strings.Split(file, "/"))
	in, err := f.folder(ctx, names[:len(names)-1])
	if err != nil {
		return Verdict{}, err
	}
	// An accent may be one character in a pattern and two in a file's name.
	for i := range names {
		names[i] = norm.NFC.String(names[i])
	}
	verdict := Verdict{Names: in.names}
	if p := f.exclusion(names, in); p != nil {
		verdict.Excluded = record.ExcludedBy(p.text)
	} else if !f.includes(names, in) {
		verdict.Excluded = record.NotIncluded
	}
	return verdict, ctx.Err()
}

// exclusion returns the pattern that excludes a file, or nil.
func (f *Filter) exclusion(names []string, in *folder) *pattern {
	users := f.flags.Exclude.lastMatch(names, f.flagAnchoring())
	for _, r := range slices.Backward(in.repositories) {
		if depth, covers := r.covers(names); covers && users == nil {
			users = r.Exclude.lastMatch(names, at(depth))
		}
	}
	if users == nil && len(f.settings.Exclude) > 0 {
		users = f.settings.Exclude.lastMatch(names, f.settingAnchoring(in, names))
	}
	switch {
	case users == nil:
		return cmp.Or(excludedBy(in.onDisk, names), excludedBy(in.committed, names))
	case users.negated:
		return nil
	default:
		return users
	}
}

// excludedBy lets the innermost file that names a path decide, as git does.
func excludedBy(files []*ruleFile, names []string) *pattern {
	for _, file := range slices.Backward(files) {
		p := file.Exclude.lastMatch(names, at(file.depth))
		if p != nil && p.negated {
			return nil
		}
		if p != nil {
			return p
		}
	}
	return nil
}

// includes reports whether every list to include admits a file. The user's
// lists for this scan or this repository replace their general one, and any of
// the user's replaces those of the repository.
func (f *Filter) includes(names []string, in *folder) bool {
	hasList := len(f.flags.Include) > 0
	admitted := f.flags.Include.admits(names, f.flagAnchoring())
	for _, r := range in.repositories {
		if depth, covers := r.covers(names); covers && len(r.Include) > 0 {
			hasList = true
			admitted = admitted && r.Include.admits(names, at(depth))
		}
	}
	if hasList {
		return admitted
	}
	if len(f.settings.Include) > 0 {
		return f.settings.Include.admits(names, f.settingAnchoring(in, names))
	}
	refuses := func(file *ruleFile) bool { return !file.Include.admits(names, at(file.depth)) }
	return !slices.ContainsFunc(in.onDisk, refuses) && !slices.ContainsFunc(in.committed, refuses)
}

// covers reports whether a file lies below the repository's root, and the root's depth.
func (r *Repository) covers(names []string) (depth int, covers bool) {
	root := splitRoot(norm.NFC.String(r.Root))
	if len(root) > len(names) || !slices.Equal(root, names[:len(root)]) {
		return 0, false
	}
	return min(len(root), len(names)-1), true // the root may be the file itself
}

// flagAnchoring also takes a path as the shell completes it, from further up.
func (f *Filter) flagAnchoring() anchoring {
	return anchoring{depths: []int{len(f.base)}, plainUpTo: len(f.base)}
}

// settingAnchoring starts from every folder that the user may have had in mind:
// those from the top of the project down to the scanned one, and the top of each
// repository below that. It goes no higher, since a pattern such as "tmp" or
// "src/**" is not about the folders that projects are kept in.
func (f *Filter) settingAnchoring(in *folder, names []string) anchoring {
	top := f.plainTop
	var depths []int
	for _, depth := range in.gitTops {
		if depth <= len(f.base) {
			top = depth
		} else {
			depths = append(depths, depth)
		}
	}
	for depth := top; depth <= len(f.base); depth++ {
		depths = append(depths, depth)
	}
	if len(in.gitTops) == 0 {
		// Without git, any folder may be the top of a project.
		return anchoring{depths: depths, plainUpTo: len(names)}
	}
	return anchoring{depths: depths, plainUpTo: top}
}

// findPlainTop returns the depth of the project's top, for files outside git. It
// is the outermost of the known tops above the scanned folder, or else its parent.
func (f *Filter) findPlainTop() int {
	if !f.onDisk {
		return len(f.base)
	}
	top := len(f.base) - 1
	for _, known := range f.settings.KnownTops {
		if names := splitRoot(known); len(names) < top && slices.Equal(names, f.base[:len(names)]) {
			top = len(names)
		}
	}
	return top
}

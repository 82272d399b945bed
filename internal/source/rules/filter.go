package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
	base    []string
	onDisk  bool
	folders map[string]*folder // by their names, joined
}

// A folder holds the rules in force there, from the outermost to its own.
type folder struct {
	// A revision's rules and the work tree's are kept apart, so that neither can
	// take back what the other excludes.
	onDisk, committed []*ruleFile
	names             *Names
	// repositoryTops are the depths at which git repositories begin.
	repositoryTops []int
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
	return &Filter{tree: tree, settings: settings, flags: flags, base: base, onDisk: base[0] == "", folders: map[string]*folder{}}
}

// splitRoot returns the names of a root. Those of a path on disk begin with "".
func splitRoot(root string) []string {
	root = strings.TrimPrefix(root, "file://")
	return strings.Split(strings.TrimSuffix(root, "/"), "/")
}

// A Verdict is what the rules say about one file.
type Verdict struct {
	// Excluded says why the file is left out, if it is.
	Excluded string
	// Names are the repository's rules for names there. Files under the same rules
	// share the pointer.
	Names *Names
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
		verdict.Excluded = "excluded by the pattern " + p.text
	} else if !f.includes(names, in) {
		verdict.Excluded = "matches no include pattern"
	}
	return verdict, ctx.Err()
}

// exclusion returns the pattern that excludes a file, or nil.
func (f *Filter) exclusion(names []string, in *folder) *pattern {
	users := f.flags.Exclude.lastMatch(names, f.flagAnchoring())
	for _, r := range slices.Backward(f.settings.Repositories) {
		if depth, covers := r.covers(names); covers && users == nil {
			users = r.Exclude.lastMatch(names, at(depth))
		}
	}
	if users == nil && len(f.settings.Exclude) > 0 {
		users = f.settings.Exclude.lastMatch(names, f.settingAnchoring(in))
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
	for _, r := range f.settings.Repositories {
		if depth, covers := r.covers(names); covers && len(r.Include) > 0 {
			hasList = true
			admitted = admitted && r.Include.admits(names, at(depth))
		}
	}
	if hasList {
		return admitted
	}
	if len(f.settings.Include) > 0 {
		return f.settings.Include.admits(names, f.settingAnchoring(in))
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
	return anchoring{depths: []int{len(f.base)}, plainAbove: len(f.base)}
}

// settingAnchoring starts from every folder that the user may have had in mind:
// the scanned one, those above it in its repository, and the top of each
// repository in it. Outside a repository it goes up only one, since a pattern
// such as "tmp" or "src/**" is not about the folders that projects are kept in.
func (f *Filter) settingAnchoring(in *folder) anchoring {
	top := len(f.base)
	if f.onDisk {
		top--
	}
	var depths []int
	for _, depth := range in.repositoryTops {
		if depth <= len(f.base) {
			top = depth
		} else {
			depths = append(depths, depth)
		}
	}
	for depth := top; depth <= len(f.base); depth++ {
		depths = append(depths, depth)
	}
	return anchoring{depths: depths, plainAbove: top}
}

// folder returns the rules in force in the folder with these names.
func (f *Filter) folder(ctx context.Context, names []string) (*folder, error) {
	if len(names) == 0 {
		return &folder{names: &Names{}}, nil
	}
	dir := strings.Join(names, "/")
	if known := f.folders[dir]; known != nil {
		return known, nil
	}
	parent, err := f.folder(ctx, names[:len(names)-1])
	if err != nil {
		return nil, err
	}
	onDisk, committed, err := f.readRules(ctx, names)
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w", dir, FileName, err)
	}

	own := *parent
	if onDisk != nil {
		own.onDisk = append(slices.Clip(own.onDisk), onDisk)
	}
	if committed != nil {
		own.committed = append(slices.Clip(own.committed), committed)
	}
	if file := cmp.Or(committed, onDisk); file != nil && len(file.names.Clear)+len(file.names.Unclear) > 0 {
		own.names = &Names{
			Clear:   slices.Concat(parent.names.Clear, file.names.Clear),
			Unclear: slices.Concat(parent.names.Unclear, file.names.Unclear),
		}
	}
	if f.onDisk && len(f.settings.Include)+len(f.settings.Exclude) > 0 {
		if _, err := os.Lstat(dir + "/.git"); err == nil {
			own.repositoryTops = append(slices.Clip(own.repositoryTops), len(names))
		}
	}
	if own.size() > maxInForce {
		return nil, fmt.Errorf("%s/%s: with those above it, more than %d patterns hold here; name folders, or use *", dir, FileName, maxInForce)
	}
	f.folders[dir] = &own
	return &own, nil
}

// size counts the patterns that are tried on each file of the folder.
func (in *folder) size() int {
	n := len(in.names.Clear) + len(in.names.Unclear)
	for _, file := range slices.Concat(in.onDisk, in.committed) {
		n += len(file.Include) + len(file.Exclude)
	}
	return n
}

// readRules reads a folder's own rule file, whether git ignores it or not.
// Either result is nil where there is none.
func (f *Filter) readRules(ctx context.Context, names []string) (onDisk, committed *ruleFile, err error) {
	parse := func(raw []byte, err error) (*ruleFile, error) {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		file, err := parseFile(raw)
		if err != nil {
			return nil, err
		}
		file.depth = len(names)
		return file, nil
	}
	if f.onDisk {
		onDisk, err = parse(readFromDisk(strings.Join(names, "/") + "/" + FileName))
		if err != nil {
			return nil, nil, err
		}
	}
	relative := strings.Repeat("../", max(0, len(f.base)-len(names)))
	if len(names) > len(f.base) {
		relative = path.Join(names[len(f.base):]...) + "/"
	}
	committed, err = parse(f.tree.ReadCommitted(ctx, relative+FileName, MaxFileSize+1))
	return onDisk, committed, err
}

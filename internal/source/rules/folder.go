package rules

// This file gathers the rules that are in force in each folder.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"irisd/internal/source/git"
	"irisd/internal/text/decode"
)

// A folder holds the rules in force there, from the outermost to its own.
type folder struct {
	// A revision's rules and the work tree's are kept apart, so that neither can
	// take back what the other excludes.
	onDisk, committed []*ruleFile
	names             *Names
	// repositories are the user's, with those that are here under another name.
	repositories []Repository
	attributes   []attributeLine
	// gitTops are the depths at which git repositories begin.
	gitTops []int
}

// folder returns the rules in force in the folder with these names.
func (f *Filter) folder(ctx context.Context, names []string) (*folder, error) {
	if len(names) == 0 {
		return &folder{names: &Names{}, repositories: slices.Concat(f.clonesOfURL(ctx), f.settings.Repositories)}, nil
	}
	dir := strings.Join(names, "/")
	if known := f.folders[dir]; known != nil {
		return known, nil
	}
	parent, err := f.folder(ctx, names[:len(names)-1])
	if err != nil {
		return nil, err
	}
	own := *parent
	if err := f.addRuleFiles(ctx, &own, names); err != nil {
		return nil, fmt.Errorf("%s/%s: %w", dir, FileName, err)
	}
	if f.onDisk && !f.settings.isEmpty() && git.CommonDir(dir+"/") != "" {
		own.gitTops = append(slices.Clip(own.gitTops), len(names))
		own.repositories = slices.Concat(f.sameProject(ctx, dir), own.repositories)
	}
	f.addAttributes(ctx, &own, names)
	f.folders[dir] = &own
	return &own, nil
}

// sameProject returns the user's rules for the repositories of which the work
// tree at top is a clone or a linked work tree, as rules for top.
func (f *Filter) sameProject(ctx context.Context, top string) []Repository {
	if len(f.settings.Repositories) == 0 {
		return nil
	}
	var found []Repository
	for _, name := range git.OtherNames(ctx, top) {
		for _, r := range f.settings.Repositories {
			if below, inside := strings.CutPrefix(projectName(r.Root)+"/", projectName(name)+"/"); inside {
				found = append(found, Repository{Root: path.Join(top, below), Paths: r.Paths})
			}
		}
	}
	return found
}

// clonesOfURL returns the user's rules for other forms of a scanned URL and for
// their clones of it, as rules for that URL.
func (f *Filter) clonesOfURL(ctx context.Context) []Repository {
	if f.onDisk {
		return nil
	}
	isScanned := func(name string) bool { return projectName(name) == projectName(f.tree.Root) }
	var found []Repository
	for _, r := range f.settings.Repositories {
		if isScanned(r.Root) || path.IsAbs(r.Root) && slices.ContainsFunc(git.OtherNames(ctx, r.Root), isScanned) {
			found = append(found, Repository{Root: f.tree.Root, Paths: r.Paths})
		}
	}
	return found
}

// projectName leaves out what differs between the ssh and the https URL of one project.
func projectName(root string) string {
	if _, rest, isURL := strings.Cut(root, "://"); isURL {
		return strings.TrimSuffix(rest, ".git")
	}
	return root
}

// addRuleFiles adds a folder's own rule file, whether git ignores it or not.
func (f *Filter) addRuleFiles(ctx context.Context, own *folder, names []string) error {
	onDisk, committed, err := f.readRuleFiles(ctx, names)
	if err != nil {
		return err
	}
	if onDisk != nil {
		own.onDisk = append(slices.Clip(own.onDisk), onDisk)
	}
	if committed != nil {
		own.committed = append(slices.Clip(own.committed), committed)
	}
	if file := cmp.Or(committed, onDisk); file != nil && file.names.count() > 0 {
		own.names = &Names{
			Clear:   slices.Concat(own.names.Clear, file.names.Clear),
			Unclear: slices.Concat(own.names.Unclear, file.names.Unclear),
		}
	}
	inForce := own.names.count()
	for _, file := range slices.Concat(own.onDisk, own.committed) {
		inForce += len(file.Include) + len(file.Exclude)
	}
	if inForce > maxInForce {
		return fmt.Errorf("with those above it, more than %d patterns hold here; name folders, or use *", maxInForce)
	}
	return nil
}

// readRuleFiles returns nil for either file where there is none.
func (f *Filter) readRuleFiles(ctx context.Context, names []string) (onDisk, committed *ruleFile, err error) {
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
	committed, err = parse(f.readCommitted(ctx, names, FileName))
	return onDisk, committed, err
}

// readCommitted reads a file of a scanned revision, in the folder with these names.
func (f *Filter) readCommitted(ctx context.Context, names []string, file string) ([]byte, error) {
	relative := strings.Repeat("../", max(0, len(f.base)-len(names)))
	if len(names) > len(f.base) {
		relative = path.Join(names[len(f.base):]...) + "/"
	}
	return f.tree.ReadCommitted(ctx, relative+file, MaxFileSize+1)
}

// addAttributes adds a folder's own attributes. They only say what its files are,
// so those that cannot be read are done without.
func (f *Filter) addAttributes(ctx context.Context, own *folder, names []string) {
	dir := strings.Join(names, "/")
	if f.onDisk && len(own.attributes) > 0 && git.CommonDir(dir+"/") != "" {
		own.attributes = nil // those of the folders above a repository do not count in it
	}
	var raw []byte
	if f.tree.IsRevision() {
		raw, _ = f.readCommitted(ctx, names, AttributesFileName)
	} else if f.onDisk {
		raw, _ = readFromDisk(dir + "/" + AttributesFileName)
	}
	text, _, _ := decode.Text(raw)
	all := slices.Concat(own.attributes, parseAttributes(text, len(names)))
	own.attributes = all[:min(len(all), maxPatterns)]
}

package rules

// This file adds to the rules what is known of generated and vendored code.

import (
	"context"
	"slices"
	"strings"

	"irisd/internal/source/role"
)

// Select is like Check, but also leaves out vendored code and what the repository
// marks as generated, unless takeAll is set.
func (f *Filter) Select(ctx context.Context, file string, takeAll bool) (Verdict, error) {
	names := slices.Concat(f.base, strings.Split(file, "/"))
	if !takeAll {
		reason, err := f.vendoredByName(ctx, names)
		if reason != "" || err != nil {
			return Verdict{Excluded: reason}, err
		}
	}
	verdict, err := f.Check(ctx, file)
	if verdict.Excluded != "" || err != nil {
		return verdict, err
	}
	in, err := f.folder(ctx, names[:len(names)-1])
	if err != nil {
		return Verdict{}, err
	}
	generated := in.attribute(generatedAttribute, names)
	verdict.Language = in.attribute(languageAttribute, names)
	verdict.HandWritten = generated == "false"
	switch {
	case takeAll:
	case isSet(generated):
		verdict.Excluded = "generated code, by " + AttributesFileName
	case isSet(in.attribute(vendoredAttribute, names)) && !f.includesByName(names, in, "vendor"):
		verdict.Excluded = "vendored code, by " + AttributesFileName
	}
	return verdict, nil
}

// vendoredByName says why a file's path shows it to be someone else's, unless the
// project claims it. Only the rules above such a folder are read to decide that,
// since someone else's code may bring rule files that cannot be used.
func (f *Filter) vendoredByName(ctx context.Context, names []string) (reason string, err error) {
	for depth := len(f.base); depth < len(names); depth++ {
		reason, at := role.VendoredAt(names[depth:])
		if reason == "" {
			break
		}
		depth += at
		above, err := f.folder(ctx, names[:depth])
		if err != nil {
			return "", err
		}
		if above.attribute(vendoredAttribute, names) != "false" && !f.includesByName(names, above, names[depth]) {
			return reason, nil
		}
	}
	return "", nil
}

// includesByName reports whether a pattern to include matches a file and spells out
// a name. "vendor/ours" asks for what is in vendor, while "*.go" does not.
func (f *Filter) includesByName(names []string, in *folder, name string) bool {
	asks := func(list Patterns, from anchoring) bool {
		naming := slices.DeleteFunc(slices.Clone(list), func(p pattern) bool { return !strings.Contains(p.text, name) })
		return len(naming) > 0 && naming.admits(names, from)
	}
	repositoryAsks := func(r Repository) bool {
		depth, covers := r.covers(names)
		return covers && asks(r.Include, at(depth))
	}
	fileAsks := func(file *ruleFile) bool { return asks(file.Include, at(file.depth)) }
	return asks(f.flags.Include, f.flagAnchoring()) ||
		asks(f.settings.Include, f.settingAnchoring(in, names)) ||
		slices.ContainsFunc(in.repositories, repositoryAsks) ||
		slices.ContainsFunc(slices.Concat(in.onDisk, in.committed), fileAsks)
}

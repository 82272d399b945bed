package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/source/walk"
	"irisd/stages"
)

// A file with fewer pieces is too small to form a block, and one with more is
// seldom about one thing.
const minPieces, maxPieces = 5, 25

// foreignFolders hold tests, tables and other projects' code.
var foreignFolders = []string{"test", "tests", "testdata", "vendor", "site-packages", "encodings"}

// A piece is a top-level declaration with its comments, which moves as a whole.
type piece struct {
	lines []string
	name  int // the index of the line that holds its name
}

// An original is a source file, cut into pieces.
type original struct {
	path   string
	pieces []piece
}

// loadPackages returns the usable files under root, by folder and language. It
// leaves out the packages that have too few of them for a case.
func loadPackages(ctx context.Context, root string) ([][]*original, error) {
	tree, err := walk.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	defer tree.Close()

	byPackage := map[string][]*original{}
	for _, file := range tree.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if file.Skipped != "" || !isCandidate(file.Path) {
			continue
		}
		pieces, err := loadPieces(tree, file)
		if err != nil && !errors.As(err, new(record.Skip)) {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		if minPieces <= len(pieces) && len(pieces) <= maxPieces {
			key := path.Join(path.Dir(file.Path), path.Ext(file.Path))
			byPackage[key] = append(byPackage[key], &original{file.Path, pieces})
		}
	}
	var packages [][]*original
	for _, key := range slices.Sorted(maps.Keys(byPackage)) {
		if files := byPackage[key]; len(files) >= minOriginals {
			packages = append(packages, files)
		}
	}
	return packages, nil
}

func isCandidate(name string) bool {
	isForeign := func(folder string) bool { return slices.Contains(foreignFolders, folder) }
	return (path.Ext(name) == ".go" || path.Ext(name) == ".py") &&
		role.Of(name) != role.Test && role.Vendored(name) == "" &&
		!slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isForeign)
}

// loadPieces returns a file's pieces, or none if it is not fit for a case.
func loadPieces(tree *walk.Tree, file walk.File) ([]piece, error) {
	read := func(limit int) ([]byte, error) { return tree.Read(file.Path, limit) }
	loaded, err := stages.Load(file.Path, file.Size, read, stages.Hints{})
	if err != nil {
		return nil, err
	}
	// Files for different platforms declare the same things, so no analyst could tell them apart.
	if strings.Contains(loaded.Text, "//go:build") {
		return nil, nil
	}
	parsed, err := loaded.Language.Parse(loaded.Text)
	if err != nil || parsed.Partial != "" {
		return nil, err
	}
	return cut(parsed.Outline, strings.Split(loaded.Text, "\n")), nil
}

// cut returns the declarations that can stand anywhere in a file. That leaves
// out imports, statements, names such as __all__, and whatever is indented
// under a condition or in a group of types.
func cut(o *record.Outline, lines []string) []piece {
	isIndented := func(line int) bool { return strings.IndexAny(lines[line-1], " \t") == 0 }
	var pieces []piece
	for _, unit := range o.Units() {
		first := &o.Decls[unit[0]]
		// A Go group of values is one unit, which includes its brackets.
		isGroup := o.Language == "go" && first.Kind != record.Type
		isNested := first.Depth > 0 || isIndented(first.Top) || isIndented(first.Start) && !isGroup
		if isNested || first.Kind == record.Statement || strings.HasPrefix(first.Name, "__") {
			continue
		}
		bottom := first.Bottom
		for _, i := range unit {
			bottom = max(bottom, o.Decls[i].Bottom)
		}
		pieces = append(pieces, piece{lines[first.Top-1 : bottom], first.Line - first.Top})
	}
	return pieces
}

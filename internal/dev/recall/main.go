// Recall measures how many of the functions, methods and types that an
// independent tool finds outside function bodies are in irisd's outlines.
//
//	go run ./internal/dev/recall [-v] LANGUAGE FOLDER...
//
// Files that a scan would skip, or that the other tool rejects, are left out.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/source/walk"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/stages/outline/isolate"
)

// A tag is a definition that the other tool found.
type tag struct {
	Path, Name, Kind string
	Line             int
	// Range, if the tool knows it, is compared with the outline's.
	Range record.Range
}

// rejected is the Kind of a tag that says that the tool cannot parse the file.
const rejected = "rejected"

var verbose = flag.Bool("v", false, "list each definition that is missed, set aside or of another range, and each partial file")

func main() {
	log.SetFlags(0)
	flag.Parse()
	o, known := oracles[flag.Arg(0)]
	if !known || flag.NArg() < 2 {
		log.Fatal("usage: recall [-v] LANGUAGE FOLDER...")
	}
	for _, folder := range flag.Args()[1:] {
		if err := measure(flag.Arg(0), o, folder); err != nil {
			log.Fatal(err)
		}
	}
	isolate.Shutdown()
}

func measure(language string, o oracle, folder string) error {
	files, err := load(language, folder)
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(files))
	tags, err := o.tags(paths)
	if err != nil {
		return err
	}
	byPath := map[string][]tag{}
	for _, t := range tags {
		byPath[t.Path] = append(byPath[t.Path], t)
	}

	var found, missed, setAside, partial, failed, ranges, agreed int
	for _, path := range paths {
		f := files[path]
		if slices.ContainsFunc(byPath[path], func(t tag) bool { return t.Kind == rejected }) {
			delete(files, path)
			continue
		}
		parsed, err := f.Language.Parse(f.Text)
		if err != nil {
			log.Printf("%s: %v", path, err)
			parsed = &outline.File{Outline: &record.Outline{}}
			failed++
		} else if parsed.Partial != "" {
			partial++
			if *verbose {
				fmt.Printf("%s: partial: %s\n", path, parsed.Partial)
			}
		}
		for _, t := range byPath[path] {
			verdict := "missed"
			switch {
			case o.mistake != nil && o.mistake(t, f.Text) != "":
				verdict = "set aside, " + o.mistake(t, f.Text)
				setAside++
			case slices.ContainsFunc(parsed.Decls, t.matches):
				found++
				if t.Range == (record.Range{}) {
					continue
				}
				ranges++
				if slices.ContainsFunc(parsed.Decls, t.agrees) {
					agreed++
					continue
				}
				verdict = fmt.Sprintf("range is not %d-%d", t.Range[0], t.Range[1])
			default:
				missed++
			}
			if *verbose {
				fmt.Printf("%s:%d: %s %s: %s\n", t.Path, t.Line, t.Kind, t.Name, verdict)
			}
		}
	}
	fmt.Printf("%s: %d of %d (%.2f%%), %d set aside; %d files, %d partial, %d failed\n",
		folder, found, found+missed, 100*float64(found)/float64(max(1, found+missed)), setAside, len(files), partial, failed)
	if ranges > 0 {
		fmt.Printf("%s: %d of %d ranges agree\n", folder, agreed, ranges)
	}
	return nil
}

// matches reports whether d is the tag's definition: it has the name, however
// qualified or spaced, and holds the tag's line.
func (t tag) matches(d record.Decl) bool {
	return d.Kind != record.Import && d.Start <= t.Line && t.Line <= d.End && bare(d.Name) == bare(t.Name)
}

// agrees reports whether d is the tag's definition and has its range too.
func (t tag) agrees(d record.Decl) bool {
	return t.Range == record.Range{d.Start, d.End} && t.matches(d)
}

// bare strips the qualifiers and spaces from a name.
func bare(name string) string {
	return strings.ReplaceAll(name[strings.LastIndexAny(name, `.:\`)+1:], " ", "")
}

func load(language, folder string) (map[string]*stages.Source, error) {
	tree, err := walk.Open(context.Background(), folder)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	files := map[string]*stages.Source{}
	for _, f := range tree.Files {
		if f.Skipped != "" || role.Vendored(f.Path) != "" {
			continue
		}
		loaded, err := stages.Load(f.Path, f.Size, func(limit int) ([]byte, error) { return tree.Read(f.Path, limit) }, stages.Hints{})
		if err == nil && loaded.Language.Name() == language {
			files[filepath.Join(tree.Root, f.Path)] = loaded
		}
	}
	return files, nil
}

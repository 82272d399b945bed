package overview

// This file divides any folder of a place into its parts, from one reading of the place.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/about"
)

// A Divider divides each folder of a place as that folder's overview does. It
// reads only links once it is made, and is safe for concurrent use.
type Divider struct {
	// whole has the lines of all files and all manifests, since what one folder
	// sets apart is the product of another.
	whole *survey
}

// A LinkedPart is a part with its links in place of its descriptions.
type LinkedPart struct {
	// Path is "." for the root.
	Path string   `json:"path"`
	Kind PartKind `json:"kind"`
	Size
	Holds []string `json:"holds"`
	// IsProgram says that the part is one file, which seems to start a program.
	IsProgram bool `json:"-"`
	// Uses has the most used first.
	Uses []Use `json:"uses"`
}

// A Use counts the pairs of files by which a part uses another, which it names by its index.
type Use struct {
	Part  int `json:"part"`
	Links int `json:"links"`
}

// NewDivider reads every source of a place, whose scan has the graph. Manifests are read masked.
func NewDivider(ctx context.Context, place *query.Place, graph *links.Graph) (*Divider, error) {
	s, err := openSurvey(place, Options{Masked: true})
	if err != nil {
		return nil, err
	}
	s.graph = graph
	s.centrality = graph.Centrality()
	if err := graph.Err(); err != nil {
		return nil, err
	}
	err = s.eachText(ctx, s.files, func(f *file, text string) {
		f.lines = countLines(text)
		f.signs = signsOf(f, text)
		if about.IsManifest(f.Path) {
			s.manifests = append(s.manifests, manifest{f.Path, s.readManifest(f.Path, text)})
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.manifests, func(a, b manifest) int { return cmp.Compare(depth(a.path), depth(b.path)) })
	return &Divider{whole: s}, nil
}

// Parts returns the parts of a folder, the weightiest first. One that has no file in the place has none.
func (d *Divider) Parts(folder string) ([]LinkedPart, error) {
	s := d.survey(folder)
	pieces := s.divide()
	parts := make([]LinkedPart, len(pieces))
	indexes := map[string]int{}
	for i, p := range pieces {
		parts[i] = LinkedPart{Path: cmp.Or(p.path, "."), Kind: p.kind, Size: sizeOf(p.files), Holds: holds(p), Uses: []Use{}}
		found := p.files[0].signs
		parts[i].IsProgram = p.kind == File && (found.isProgram || len(found.mainLines) > 0)
		indexes[parts[i].Path] = i
	}
	for i, p := range pieces {
		links := partsUsed(p.files...)
		for _, used := range ranked(links) {
			parts[i].Uses = append(parts[i].Uses, Use{Part: indexes[used], Links: links[used]})
		}
	}
	return parts, s.graph.Err()
}

// survey returns as much of a folder's survey as its division needs.
func (d *Divider) survey(folder string) *survey {
	whole := d.whole
	s := &survey{
		place: query.InScan(whole.place.DB(), whole.place.Scan, folder), graph: whole.graph.Fork(), centrality: whole.centrality,
		byPath: map[string]*file{}, shares: map[string]float64{folder: 1},
	}
	for _, f := range d.filesIn(folder) {
		s.add(&file{Entry: f.Entry, lines: f.lines, signs: f.signs})
	}
	s.setApart()
	s.link()
	s.weigh()
	for _, m := range whole.manifests {
		if s.isProductManifest(m.path) {
			s.manifests = append(s.manifests, m)
		}
	}
	s.markHelpers()
	return s
}

// filesIn relies on the files' being sorted by path, which puts those of a folder together.
func (d *Divider) filesIn(folder string) []*file {
	files := d.whole.files
	if folder == "" {
		return files
	}
	start, _ := slices.BinarySearchFunc(files, folder+"/", func(f *file, path string) int { return strings.Compare(f.Path, path) })
	end := start
	for end < len(files) && record.Within(files[end].Path, folder) {
		end++
	}
	return files[start:end]
}

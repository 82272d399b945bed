package show

import (
	"irisd/internal/query"
	"irisd/internal/query/links"
	"irisd/internal/record"
)

// A LinkedFile is a file with its neighbours. Its Blocks stand in for those of its
// result. The JSON of a file without links is that of the File alone.
type LinkedFile struct {
	*query.File
	Blocks []LinkedBlock `json:"responsibilities,omitzero"`
	// Metadata is repeated here to keep its place after the blocks.
	Metadata *record.Metadata `json:"metadata,omitempty"`
	links.Neighbours
}

// A LinkedBlock is a block with the blocks of other files that it uses.
type LinkedBlock struct {
	*record.Block
	ReliesOn []links.Reliance `json:"relies_on,omitempty"`
}

// WithLinks adds its links to the file at a place. Top is as for links.At.
func WithLinks(place *query.Place, f *query.File, top string) (*LinkedFile, error) {
	if f.Result == nil {
		return &LinkedFile{File: f}, nil
	}
	answer, err := links.At(place, top)
	if err != nil {
		return nil, err
	}
	reliances, err := answer.Reliances(f.Blocks)
	if err != nil {
		return nil, err
	}
	linked := &LinkedFile{File: f, Blocks: make([]LinkedBlock, len(f.Blocks)), Metadata: &f.Metadata, Neighbours: answer.Neighbours()}
	for i := range f.Blocks {
		linked.Blocks[i] = LinkedBlock{&f.Blocks[i], reliances[i]}
	}
	return linked, answer.Err()
}

package links

// This file loads the files' cross-references as they are needed, and bounds how many are in memory.

import (
	"cmp"
	"maps"
	"slices"

	"irisd/internal/record"
	"irisd/stages/outline"
	"irisd/stages/xrefs"
)

const (
	// batchFiles bounds the encoded records in memory.
	batchFiles = 512
	// mostLoaded is how many symbols and expressions stay in memory while many files are resolved.
	// Four times as many would save 3% of a scan of Go's source tree, and add 250 MB to one of 100,000 files.
	mostLoaded = 1 << 18
	// These put the memory of a file itself, and of the index of a space, in symbols.
	symbolsPerFile = 4
	marksPerSymbol = 16
)

// load gives files their cross-references, unless they have them.
func (p *project) load(files ...*file) {
	var wanted []*file
	for _, f := range files {
		switch {
		case f.refs != nil:
		case f.isLinked():
			wanted = append(wanted, f)
		default:
			f.setRefs(nil)
		}
	}
	for chunk := range slices.Chunk(wanted, batchFiles) {
		for i, refs := range p.storedRefs(chunk) {
			if refs == nil {
				refs = p.extractAndKeep(chunk[i])
			}
			f := chunk[i]
			f.setRefs(refs)
			p.loadedSize += len(f.refs.Symbols) + len(f.refs.Exprs)
		}
	}
}

// unloadAll forgets the files, and all else that grows with their number. No file may be
// in the middle of being resolved.
func (p *project) unloadAll() {
	clear(p.byPath)
	clear(p.byBaseName)
	clear(p.spaces)
	clear(p.sharedByKey)
	// A memo without a subject is of the whole snapshot, and would be slow to make again.
	maps.DeleteFunc(p.memos, func(key memoKey, _ *memo) bool { return key.subject != "" })
	p.loadedSize = 0
}

// makeRoom is called before each batch of files, and unloads all if too much has gathered.
func (p *project) makeRoom() {
	// Every batch may need the same huge files. With room for several times what one
	// batch has loaded, reading them again stays a small part of the work.
	p.sizeLimit = max(p.sizeLimit, mostLoaded, 3*(p.loadedSize-p.sizeBeforeBatch))
	if p.loadedSize > p.sizeLimit {
		p.unloadAll()
	}
	p.sizeBeforeBatch = p.loadedSize
}

// storedRefs returns the cross-references of each file, or nil where they are absent or outdated.
func (p *project) storedRefs(files []*file) []*xrefs.File {
	keys := make([]record.FileKey, len(files))
	for i, f := range files {
		keys[i] = f.OutlineKey()
	}
	encoded, err := p.db.Xrefs(keys)
	p.err = cmp.Or(p.err, err)
	decoded := make([]*xrefs.File, len(files))
	for i := range encoded {
		decoded[i] = xrefs.Decode(encoded[i])
	}
	return decoded
}

func (p *project) extractAndKeep(f *file) *xrefs.File {
	refs := p.extract(f, false)
	if refs != nil {
		p.extracted.PutXrefs(f.OutlineKey(), refs.Encode())
	}
	return refs
}

// extract reads a file's cross-references from its stored source, or returns nil if that is lost.
func (p *project) extract(f *file, everyMention bool) *xrefs.File {
	text, found := p.source(f)
	outlines, err := p.db.Outlines([]record.FileKey{f.OutlineKey()})
	p.err = cmp.Or(p.err, err)
	if !found || err != nil || outlines[0] == nil {
		p.isIncomplete = true
		return nil
	}
	return xrefs.ExtractStored(outline.Lookup(f.Outline, f.Language), text, outlines[0], everyMention)
}

func (p *project) source(f *file) (text string, found bool) {
	texts, err := p.db.Sources([]record.Hash{f.Hash})
	p.err = cmp.Or(p.err, err)
	if err != nil || texts[0] == nil {
		p.isIncomplete = true
		return "", false
	}
	return *texts[0], true
}

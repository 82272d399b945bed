package links

// This file holds the files of a snapshot.

import (
	"path"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/stages/xrefs"
	"irisd/store"
)

// A file is a file of the snapshot that has an outline.
type file struct {
	*record.Entry
	pathDigest digest
	language   *language

	// The rest is set by loading.
	refs    *xrefs.File
	symbols []symbol
	members map[memberKey][]symbol
	shared  map[sharedKey][]symbol // filled by sharedSymbols
	// lines holds the line of each symbol, once Graph.reread has found them.
	lines atomic.Pointer[[]int32]

	// These are asked for at nearly every lookup, so they are computed once.
	ownSpace      string
	platforms     *goPlatforms
	inTestSources *bool
}

type memberKey struct {
	parent xrefs.SymbolID
	name   string
}

func newFile(entry *record.Entry) *file {
	f := &file{Entry: entry, pathDigest: digestOf(entry.Path), language: unlinked}
	if Links(entry.Language) {
		f.language = languages[entry.Language]
	}
	return f
}

func (f *file) isLinked() bool { return f.language != unlinked }

func (f *file) top() symbol { return symbol{f, xrefs.Top} }

func (f *file) folder() string { return record.FolderOf(f.Path) }

// space returns the space that the whole file belongs to, as its language names it.
func (f *file) space(name func(*file) string) string {
	if f.ownSpace == "" {
		f.ownSpace = name(f)
	}
	return f.ownSpace
}

// setRefs indexes a file's cross-references. Nil stands for none.
func (f *file) setRefs(refs *xrefs.File) {
	if refs == nil {
		refs = &xrefs.File{Symbols: make([]xrefs.Symbol, 1), Exprs: make([]xrefs.Expr, 1)}
	}
	f.refs = refs
	f.symbols = make([]symbol, len(refs.Symbols))
	f.members = make(map[memberKey][]symbol, len(refs.Symbols))
	for id := range f.symbols {
		s := symbol{f, xrefs.SymbolID(id)}
		f.symbols[id] = s
		if info := s.info(); info.Name != "" && !info.Detached {
			addVariant(f.members, memberKey{info.Parent, info.Name}, s)
		}
	}
}

// addVariant adds a symbol to those under a key. The first takes no allocation.
func addVariant[K comparable](index map[K][]symbol, key K, s symbol) {
	switch others := index[key]; {
	case others == nil:
		index[key] = s.value().symbols
	case len(others) < maxVariants:
		index[key] = append(others, s)
	}
}

// A project is a snapshot, as the resolver sees it.
type project struct {
	catalog
	db *store.DB
	// rootName is the name of the scanned folder.
	rootName string

	// These are filled as they are needed, and emptied by unloadAll.
	byPath      map[string]*file
	byBaseName  map[string][]string
	spaces      map[string]*spaceIndex
	sharedByKey map[sharedKey][]symbol
	memos       map[memoKey]*memo

	// loadedSize counts the symbols and expressions in memory; see makeRoom for the other two.
	loadedSize, sizeBeforeBatch, sizeLimit int

	// err is the first failure to read. What is resolved after one must be thrown away.
	err error
	work
}

// A work is what resolving leaves beside the graph.
type work struct {
	// resolved counts the files that had to be resolved.
	resolved int
	// isIncomplete says that some source is lost, so that the graph must not be stored.
	isIncomplete bool
	// extracted holds the cross-references that were not stored, until they are.
	extracted store.Batch
}

func newProject(db *store.DB, root string, files catalog) *project {
	return &project{
		catalog:     files,
		db:          db,
		rootName:    path.Base(root),
		byPath:      map[string]*file{},
		byBaseName:  map[string][]string{},
		spaces:      map[string]*spaceIndex{},
		sharedByKey: map[sharedKey][]symbol{},
		memos:       map[memoKey]*memo{},
	}
}

// fileOf returns the one file that stands for an entry until all are unloaded.
func (p *project) fileOf(entry *record.Entry) *file {
	f := p.byPath[entry.Path]
	if f == nil {
		f = newFile(entry)
		p.byPath[entry.Path] = f
		p.loadedSize += symbolsPerFile
	}
	return f
}

// file returns the file at a path, or nil.
func (p *project) file(filePath string) *file {
	if f := p.byPath[filePath]; f != nil {
		return f
	}
	if entry := p.entry(filePath); entry != nil {
		return p.fileOf(entry)
	}
	return nil
}

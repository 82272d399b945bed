package boltfile

import (
	"bytes"
	"fmt"
)

// A File is all that can be reached from the newest sound meta page. Its keys
// and values are slices of the bytes that were read.
type File struct {
	// Top holds the buckets.
	Top Bucket
	// Tx numbers the commit. It is zero if neither meta page is sound.
	Tx uint64
	// Faults says what is wrong with the pages, if anything is.
	Faults []string

	pages         Pages
	end           uint64 // how many pages the commit has; a truncated file has fewer
	reached, free []bool // by page id
	brokenInline  []Page // the leaves of damaged inline buckets, for Strays
}

// A Bucket has its pairs and its buckets in the order of their keys.
type Bucket struct {
	Name     string
	Sequence uint64
	Pairs    []Pair
	Buckets  []Bucket

	last []byte // the key that was read last
}

// A Pair is a key and its value.
type Pair struct{ Key, Value []byte }

// Read reads a whole file, and goes on past whatever is damaged.
func Read(pages Pages) *File {
	f := &File{pages: pages, end: pages.count(), reached: make([]bool, pages.count()), free: make([]bool, pages.count())}
	var newest Meta
	for id := range uint64(2) {
		if meta, sound := pages.Meta(id); !sound {
			f.fault("meta page %d is damaged", id)
		} else if meta.Tx >= newest.Tx {
			newest = meta
		}
	}
	if newest.Root == 0 {
		return f
	}
	f.Tx = newest.Tx
	f.end = newest.Pages
	if f.end > pages.count() {
		f.fault("the file is cut short at %d of %d bytes", len(pages.Data), f.end*pages.Size)
	}
	f.descend(&f.Top, newest.Root, nil, 0)
	f.checkFreeList(newest.Freelist)
	return f
}

func (f *File) fault(format string, args ...any) {
	f.Faults = append(f.Faults, fmt.Sprintf(format, args...))
}

// descend adds to b all that is below a page. If the parent gave a first key and
// the page begins otherwise, it is probably another bucket's, and is refused.
func (f *File) descend(b *Bucket, id uint64, first []byte, depth int) {
	page := f.pages.At(id)
	sound := page != nil && depth < MaxDepth && f.pages.WellFormed(page)
	if sound && first != nil {
		sound = page.Count() > 0 && bytes.Equal(page.Key(0), first)
	}
	if !sound || !f.claim(page) {
		f.fault("page %d%s is damaged or missing", id, b.where())
		return
	}
	if page.IsLeaf() {
		f.readLeaf(b, page, depth)
		return
	}
	for i := range page.Count() {
		f.descend(b, page.Child(i), page.Key(i), depth+1)
	}
}

// claim marks a page and its overflow as reached, unless one already is.
func (f *File) claim(page Page) bool {
	from, to := page.id(), page.id()+uint64(len(page))/f.pages.Size
	for id := from; id < to; id++ {
		if f.reached[id] || id >= f.end {
			return false
		}
	}
	for id := from; id < to; id++ {
		f.reached[id] = true
	}
	return true
}

func (f *File) readLeaf(b *Bucket, page Page, depth int) {
	const isBucket = 1 // the only flag
	for i := range page.Count() {
		start, middle, end := page.span(i, true)
		key, value := page[start:middle], page[middle:end]
		flags := page.field(i, 0)
		if bytes.Compare(b.last, key) >= 0 {
			f.fault("the keys in page %d%s are out of order", page.id(), b.where())
		}
		b.last = key
		if flags == isBucket {
			b.Buckets = append(b.Buckets, f.readBucket(string(key), value, depth+1))
			continue
		}
		if flags != 0 {
			f.fault("a key in page %d%s has unknown flags", page.id(), b.where())
		}
		b.Pairs = append(b.Pairs, Pair{key, value})
	}
}

// A bucket's value is its root and its sequence. A tiny one has no root, and its
// leaf follows inline.
const bucketSize = 16

func (f *File) readBucket(name string, value []byte, depth int) Bucket {
	b := Bucket{Name: name}
	leaf, inline := inlineLeaf(value)
	switch {
	case len(value) == bucketSize:
		f.descend(&b, native.Uint64(value), nil, depth)
	case inline && depth < MaxDepth && isExactLeaf(leaf):
		f.readLeaf(&b, leaf, depth)
	default:
		f.fault("bucket %q is damaged", name)
		f.brokenInline = append(f.brokenInline, leaf)
		return b
	}
	b.Sequence = native.Uint64(value[8:])
	return b
}

// inlineLeaf returns what follows a bucket, and whether that is meant as its leaf.
func inlineLeaf(value []byte) (Page, bool) {
	if len(value) < bucketSize+headerSize {
		return nil, false
	}
	return value[bucketSize:], native.Uint64(value) == 0
}

func isExactLeaf(page Page) bool {
	used, ok := page.used()
	return ok && page.IsLeaf() && used == uint64(len(page))
}

func (b *Bucket) where() string {
	if b.Name == "" {
		return ""
	}
	return fmt.Sprintf(" of bucket %q", b.Name)
}

// checkFreeList checks that each page is either in use or free.
func (f *File) checkFreeList(freelist uint64) {
	free, ok := f.pages.Free(freelist)
	if !ok || !f.claim(f.pages.At(freelist)) {
		f.fault("the list of free pages is damaged or missing")
		return
	}
	for _, id := range free {
		f.free[id] = true
		if f.reached[id] || id >= f.end {
			f.fault("page %d is wrongly listed as free", id)
		}
	}
	if len(f.Faults) > 0 {
		return // The pages below a damaged one would all be reported again here.
	}
	for id := uint64(2); id < f.end; id++ {
		if !f.reached[id] && !f.free[id] {
			f.fault("page %d is neither in use nor free", id)
		}
	}
}

// Strays calls found with whatever looks like a pair in the pages that Read did
// not reach. A stale one is from a page that is out of use. Page headers are
// ignored, so many are nonsense: the caller needs a checksum of its own.
func (f *File) Strays(maxKey int, found func(pair Pair, stale bool)) {
	search := func(page Page, stale bool) {
		for _, pair := range f.guessPairs(page, maxKey) {
			found(pair, stale)
			if leaf, ok := inlineLeaf(pair.Value); ok {
				for _, inner := range f.guessPairs(leaf, maxKey) {
					found(inner, stale)
				}
			}
		}
	}
	for _, leaf := range f.brokenInline {
		search(leaf, false)
	}
	for id := uint64(2); id < f.pages.count(); id++ {
		if !f.reached[id] {
			search(f.pages.Data[id*f.pages.Size:], f.free[id] || id >= f.end)
		}
	}
}

// guessPairs reads bytes as if they began with a leaf. It looks for elements only
// in the first page, since bbolt splits a leaf long before they would fill that.
func (f *File) guessPairs(page Page, maxKey int) (pairs []Pair) {
	for i := range (min(len(page), int(f.pages.Size)) - headerSize) / elementSize {
		key, value, end := page.span(i, true)
		if key < value && value-key <= uint64(maxKey) && end <= uint64(len(page)) {
			pairs = append(pairs, Pair{page[key:value], page[value:end]})
		}
	}
	return pairs
}

package boltfile

import (
	"bytes"
	"fmt"
	"io"
)

// A File is what can be reached from the newest sound meta page. It keeps two bytes for each page.
type File struct {
	// Top holds the buckets, with the pairs that the Visitor did not take.
	Top Bucket
	// Tx numbers the commit. It is zero if neither meta page is sound.
	Tx uint64
	// IsDamaged says that the Visitor was told of a fault.
	IsDamaged bool

	reader
	visitor       Visitor
	end           uint64   // how many pages the commit has; a truncated file has fewer
	reached, free []bool   // by page id
	brokenInline  []extent // the leaves of damaged inline buckets, for Strays
}

// A Visitor is told what Read finds.
type Visitor struct {
	// Take is offered each pair of each bucket at the top, in order. One that it does not take stays in memory.
	Take func(bucket string, pair Pair) bool
	// Fault is told what is wrong with the pages, as fmt.Printf is.
	Fault func(format string, args ...any)
}

// An extent is a range of the file's bytes.
type extent struct{ start, end uint64 }

// A Bucket has its pairs and its buckets in the order of their keys.
type Bucket struct {
	Name     string
	Sequence uint64
	Pairs    []Pair
	Buckets  []Bucket

	level int    // 0 for the top, 1 for the buckets in that, and so on
	last  []byte // the key that was read last
}

// A Pair is a key and its value, which follows it in the file.
type Pair struct {
	Key, Value []byte
	// Offset is where the key begins.
	Offset uint64
}

// Read reads a whole file, a page at a time, and goes on past whatever is damaged.
func Read(source io.ReaderAt, size, pageSize uint64, visitor Visitor) *File {
	f := &File{reader: reader{source: source, size: size, pageSize: pageSize}, visitor: visitor}
	f.end = f.count()
	f.reached = make([]bool, f.count())
	f.free = make([]bool, f.count())
	metaPages := Pages{Data: f.Bytes(0, min(size, 2*pageSize)), Size: pageSize}
	var newest Meta
	for id := range uint64(2) {
		if meta, sound := metaPages.Meta(id); !sound {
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
	if f.end > f.count() {
		f.fault("the file is cut short at %d of %d bytes", size, f.end*pageSize)
	}
	f.descend(&f.Top, newest.Root, nil, 0)
	f.checkFreeList(newest.Freelist)
	return f
}

func (f *File) fault(format string, args ...any) {
	f.IsDamaged = true
	f.visitor.Fault(format, args...)
}

// descend adds to b all that is below a page. If the parent gave a first key and
// the page begins otherwise, it is probably another bucket's, and is refused.
func (f *File) descend(b *Bucket, id uint64, first []byte, depth int) {
	page := f.node(id, nil)
	sound := page != nil && depth < MaxDepth
	if sound && first != nil {
		sound = page.Count() > 0 && bytes.Equal(page.Key(0), first)
	}
	if !sound || !f.claim(page) {
		f.fault("page %d%s is damaged or missing", id, b.where())
		return
	}
	if page.IsLeaf() {
		f.readLeaf(b, page, id*f.pageSize, depth)
		return
	}
	for i := range page.Count() {
		f.descend(b, page.Child(i), page.Key(i), depth+1)
	}
}

// claim marks a page and its overflow as reached, unless one already is.
func (f *File) claim(page Page) bool {
	from, to := page.id(), page.id()+page.length()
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

func (f *File) readLeaf(b *Bucket, page Page, offset uint64, depth int) {
	const isBucket = 1 // the only flag
	for i := range page.Count() {
		start, middle, end := page.span(i, true)
		pair := Pair{Key: page[start:middle], Value: page[middle:end], Offset: offset + start}
		flags := page.field(i, 0)
		if bytes.Compare(b.last, pair.Key) >= 0 {
			f.fault("the keys in page %d%s are out of order", page.id(), b.where())
		}
		b.last = pair.Key
		if flags == isBucket {
			b.Buckets = append(b.Buckets, f.readBucket(pair, b.level+1, depth+1))
			continue
		}
		if flags != 0 {
			f.fault("a key in page %d%s has unknown flags", page.id(), b.where())
		}
		if b.level != 1 || !f.visitor.Take(b.Name, pair) {
			b.Pairs = append(b.Pairs, pair)
		}
	}
}

// A bucket's value is its root and its sequence. A tiny one has no root, and its
// leaf follows inline.
const bucketSize = 16

func (f *File) readBucket(pair Pair, level, depth int) Bucket {
	b := Bucket{Name: string(pair.Key), level: level}
	leaf, inline := inlineLeaf(pair.Value)
	switch {
	case len(pair.Value) == bucketSize:
		f.descend(&b, native.Uint64(pair.Value), nil, depth)
	case inline && depth < MaxDepth && isExactLeaf(leaf):
		f.readLeaf(&b, leaf, pair.inlineExtent().start, depth)
	default:
		f.fault("bucket %q is damaged", b.Name)
		if leaf != nil {
			f.brokenInline = append(f.brokenInline, pair.inlineExtent())
		}
		return b
	}
	b.Sequence = native.Uint64(pair.Value[8:])
	return b
}

// inlineExtent returns where the leaf of an inline bucket lies.
func (p Pair) inlineExtent() extent {
	value := p.Offset + uint64(len(p.Key))
	return extent{value + bucketSize, value + uint64(len(p.Value))}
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
func (f *File) checkFreeList(at uint64) {
	var free []uint64
	list := f.freelist(at)
	ok := list != nil
	if ok {
		free, ok = list.freeIDs(f.count())
	}
	if !ok || !f.claim(list) {
		f.fault("the list of free pages is damaged or missing")
		return
	}
	for _, id := range free {
		f.free[id] = true
		if f.reached[id] || id >= f.end {
			f.fault("page %d is wrongly listed as free", id)
		}
	}
	if f.IsDamaged {
		return // The pages below a damaged one would all be reported again here.
	}
	for id := uint64(2); id < f.end; id++ {
		if !f.reached[id] && !f.free[id] {
			f.fault("page %d is neither in use nor free", id)
		}
	}
}

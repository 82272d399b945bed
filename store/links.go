package store

// This file stores each file's cross-references, and each root's graph of links.
// Both are caches, which packages xrefs and links encode and can make again.

import (
	"bytes"
	"slices"

	"irisd/internal/record"
)

// xrefsSuffix gives these keys a length of their own, by which a repair knows them.
const xrefsSuffix = 'x'

func xrefsKey(outline record.FileKey) []byte { return append(fileKey(outline), xrefsSuffix) }

// outlineOf returns the address of the outline that some cross-references go with.
func outlineOf(a address) address { return address{outlines, a.key[:len(a.key)-1]} }

// PutXrefs adds the cross-references of the file whose outline has this key.
func (b *Batch) PutXrefs(outline record.FileKey, encoded []byte) {
	b.put(xrefs, xrefsKey(outline), 0, encoded)
}

// Xrefs returns the cross-references for each outline's key, or nil where they are absent or damaged.
func (db *DB) Xrefs(outlines []record.FileKey) ([][]byte, error) {
	return db.contents(xrefs, mapped(outlines, xrefsKey))
}

// A root's graph is a head, and pages that never change, each under the digest of its content.
func linksHeadKey(root string) []byte { return append(digestOf(root), 'h', 0) }

// linksPagePrefix gives the keys of pages a length of their own.
func linksPagePrefix(root string) []byte { return append(digestOf(root), 'p', 0) }

func linksPageKeys(root string, digests []record.Key) [][]byte {
	prefix := linksPagePrefix(root)
	return mapped(digests, func(digest record.Key) []byte { return slices.Concat(prefix, digest[:]) })
}

// A LinksPage is a compressed page of a graph.
type LinksPage []byte

// NewLinksPage compresses a page.
func NewLinksPage(content []byte) LinksPage { return LinksPage(slices.Clone(compress(0, content))) }

// Content decompresses a page. It returns nil only if the page is nil or that fails.
func (p LinksPage) Content() []byte { return value(p).content() }

// LinksHead returns what was last published for a root's graph, or nil if that is absent or damaged.
func (db *DB) LinksHead(root string) ([]byte, error) {
	return db.content(links, linksHeadKey(root))
}

// LinksPages returns the page for each digest, or nil where it is absent or damaged.
func (db *DB) LinksPages(root string, digests []record.Key) ([]LinksPage, error) {
	return loadWith(db, links, linksPageKeys(root, digests), func(v value) LinksPage { return LinksPage(v) })
}

// HasLinksPages reports whether all of some pages are stored and sound.
func (db *DB) HasLinksPages(root string, digests []record.Key) (bool, error) {
	sound := 0
	err := db.visit(links, linksPageKeys(root, digests), func(int, value) { sound++ })
	return sound == len(digests), err
}

// PutLinksPages stores pages in commits of a bounded size. Each lasts until a graph
// without it is published.
func (db *DB) PutLinksPages(root string, pages map[record.Key]LinksPage) error {
	prefix := linksPagePrefix(root)
	var batch Batch
	for digest, page := range pages {
		batch.putValue(links, slices.Concat(prefix, digest[:]), value(page))
		if batch.isFull() {
			if err := db.Commit(&batch); err != nil {
				return err
			}
			batch = Batch{}
		}
	}
	return db.Commit(&batch)
}

// PublishLinks replaces the head of a root's graph, and then deletes all but the pages
// that it names. If one of those has gone, nothing changes and the error wraps ErrNotFound.
func (db *DB) PublishLinks(root string, head []byte, pages []record.Key) error {
	headKey := linksHeadKey(root)
	kept := map[string]bool{}
	for _, key := range linksPageKeys(root, pages) {
		kept[string(key)] = true
	}
	stored, err := db.listKeys(links, digestOf(root))
	if err != nil {
		return err
	}
	var unused Batch
	found := 0
	for _, key := range stored {
		if kept[string(key)] {
			found++
		} else if !bytes.Equal(key, headKey) {
			unused.delete(links, key)
		}
	}
	if found < len(kept) {
		return db.notFound("a page of the links of %s", root)
	}
	var published Batch
	published.put(links, headKey, 0, head)
	if err := db.Commit(&published); err != nil {
		return err
	}
	for chunk := range slices.Chunk(unused.items, scatteredKeys) {
		err := db.transact(writing, func(t *transaction) error {
			if !bytes.Equal(t.get(links, headKey).content(), head) {
				return nil // Someone else has published a graph, which may use these pages.
			}
			return t.apply(chunk...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Package links resolves the cross-references of a snapshot's files, and keeps the
// graph that results for each root's current scan.
//
// It needs no compiler, network or model. Package xrefs has reduced each mention to
// an expression over names. One evaluator serves all languages (evaluate.go and
// lookup.go), and each lang_NAME.go says only where its language finds modules and
// names. What cannot be resolved is said to be unknown, or at most guessed.
//
// The graph is a cache. Whatever is missing, damaged or out of date is made again,
// and it never depends on the scans that led to it.
//
// # Updates
//
// While a file is resolved, each lookup outside it is noted: a name in another file or
// in a shared space, a path, a manifest. An update finds the lookups whose answers
// have changed, and resolves only the edited files and those that made one.
//
// # Layout
//
// A graph is a few tables (tables.go), each a sorted list of rows in the fields of package
// varint (records.go). A table is cut into pages where its rows say so, and a page is stored
// under the digest of its content. So an edit writes only the pages around it, a query reads
// only those that it needs, and equal graphs have equal pages.
//
// One more table, the index, lists the pages of the others. The head, in JSON, names the
// snapshot, the digest of its entries and the pages of the index. It is stored last, and
// then the pages that it does not lead to are deleted. A reader that misses a page makes
// its graph again.
package links

// Package search keeps an inverted index of each root's current scan, and
// searches it, alone or together with others.
//
// The index is a cache. It is made from stored sources, outlines and results,
// and whatever part of it is missing, damaged or out of date is made again when
// it is needed. Its answers never depend on the scans that led to it. Terms are
// kept only as hashes, so it cannot list them or match a prefix.
// Besides its words, a file has a term for each name that it declares, and one
// for its own name.
//
// # Layout
//
// A segment indexes up to 4,096 files, numbered from 0, and never changes. A
// manifest, in JSON, names a snapshot and the segments that cover it, each with
// the files in it that no longer count. A segment is stored in one step, and so
// is a manifest. The segments that it does not name are then deleted, a few in each
// step. A reader that meets a missing part starts again from the newest manifest.
//
// A segment's parts are these, in order. Package varint encodes their numbers
// and strings.
//
//	stats     1 part          for each file: the size of its text and of its
//	                          gist, its role, and its genre
//	paths     1 part          for each file: its path. A search reads these to
//	                          keep to a folder and to break ties.
//	entries   1 per 64 files  for each file: path, language, failure, hash,
//	                          outline key and result key as strings; then
//	                          1 if from a model, plus 2 if pending
//	shards    the rest        for each term, ascending: its distance from the
//	                          one before, and its postings as a string
//
// Shards divide the range of terms evenly. A posting is twice the distance from
// the file before, plus 1 if counts follow; if none do, the term occurs once in
// the text and nowhere else.
package search

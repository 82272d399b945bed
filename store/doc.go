// Package store keeps sources, results and scans in one bbolt file.
//
// A write survives a crash once its method returns. Reads hand back copies, and
// treat a value with a bad checksum as absent; storing it again repairs it. The
// file is open and locked only for one bounded batch at a time, so other
// processes can use it during a scan. It must be on a local Unix file system.
// "Sound" means undamaged.
//
// # Format 2
//
// The buckets are below; a missing one reads as empty. A hash is a record.Hash
// of 32 bytes. A recipe, a question and a digest are each a record.Key of 16.
//
//	bucket    key                       content
//	irisd     "format"                  see package migrations
//	sources   hash                      the decoded text
//	outlines  hash ‖ recipe             record.Outline as JSON
//	results   hash ‖ recipe             record.Result as JSON
//	answers   question                  record.Answer as JSON
//	folders   digest of the content     "dir", then its children
//	scans     digest of root ‖ serial   record.Scan as JSON
//	receipts  the key it had as a scan  a deleted record.Scan, without its snapshot
//	jobs      owner ‖ digest of its id  record.Job as JSON
//	trees     digest of its name        record.SavedConcordance as JSON
//	views     digest of its name        that record.SavedConcordance with its lines and views
//	requests  id                        record.Request as JSON, then its headings
//	blobs     digest of the content     a prompt in irindex's binary form, or a schema
//	subjects  subject ‖ id              nothing
//	spend     a UTC date as 2006-01-02  Spend as JSON
//	absences  digest of bucket and key  nothing; that record is known to be gone
//	indices   digest of root ‖ "m"      the manifest of its index
//	          … ‖ "s" ‖ segment         nothing; marks a segment as stored
//	          … ‖ "p" ‖ segment ‖ n     the segment's part n
//	xrefs     hash ‖ recipe ‖ "x"       the cross-references that go with that outline
//	links     digest of root ‖ "h" ‖ 0  the head of the root's graph of links
//	          … ‖ "p" ‖ 0 ‖ digest      a page of that graph
//	witnesses digest of root ‖ n        shard n of the root's stat digests
//	failures  digest of root ‖ 6 bytes  record.Failure as JSON; those bytes begin the digest of step and rev
//	digests   12 bytes                  record.Delivery as JSON; they begin the digest of the sorted roots
//
// A stat digest is 8 bytes that package pipeline makes from a file's metadata and
// its entry in the root's latest snapshot. If it matches, the next scan does not
// read the file, so a lost one costs only time. They are sorted, and sharded by
// their leading bits.
//
// A segment is 16 random bytes, and n is 4 bytes, big-endian. Package
// internal/index/search says what an index holds, stages/xrefs what cross-references
// do, and internal/index/links what a graph does. All three are caches with versions
// of their own, and can always be made again.
//
// A digest is record.KeyOf of the parts. A serial is 8 bytes, big-endian, from
// the bucket's sequence. Outside the irisd bucket, every value is
//
//	checksum  4 bytes  CRC-32C of the key and the rest of the value, big-endian
//	flags     1 byte   bit 0: the result is partial; the others are zero
//	content   a zstd frame with no checksum of its own; may be empty for no text
//
// An id is the 16 bytes of a request's UUID, and a subject the first 8 of a
// record.Key. After a request's JSON come a newline and each file's heading, as
// its length in an unsigned varint and then its bytes. Requests and blobs are
// compressed with the raw dictionary in dictionary.go.
//
// A snapshot is a Merkle tree, named by the digest of its top folder. Children
// are sorted bytewise by name, with a slash after a subfolder's, which is the
// order of the full paths. Before them all may come the folder's summary. Each
// begins with a byte of flags, and a text is a varint length and then its bytes:
//
//	summary    1, +16 if stale, +32 if failed  texts: text, analyst; then inputs
//	subfolder  2, +4 with a tally, +16 if      text: name; then its digest; tally, as varints:
//	           anything below it is stale      the files below it, the skipped, its children
//	piece      64                              text: its first child's sorted name; its digest
//	file       +4 with keys, +8 if a model's   texts: name, language, skipped,
//	                                           failed; keys: hash, outline, result
//
// A folder of more than 512 children lists pieces in their place. A piece is stored as a
// folder is, and holds a run of those children. Format 1 has no pieces and no tallies,
// and is otherwise the same.
//
// JSON cannot hold arbitrary bytes, so a scan's "root" and "stopped", a failure's "root", and a
// request's "root" and "path", are escaped as the inside of an ASCII Go string
// literal first.
//
// The sides of comparisons are scans with "comparison" set. They, with their stat digests
// and graphs, are keyed by record.Scan.Series in place of the root.
//
// These JSON fields are optional: a scan's "root_commit", "remote", "subfolder",
// "comparison", "earlier_side", "rev", "uncommitted", "automatic",
// "selection" and "stop_cause", and a request's "not_sent". Where the last two are
// missing, states.go derives them from the words of "stopped" and "error". A file
// is pending if its text "failed" begins with "not analysed yet: ".
//
// Whatever is pointed to is written no later than what points to it: contents,
// then folders from the bottom up, then the scan.
package store

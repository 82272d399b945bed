package search

// This file counts the terms of a file, which is most of the work of indexing it. Splitting
// and stemming cost far more than a look-up, and most runs of word bytes come again. So the
// runs are counted first, and each is turned into terms only once, from a cache.

import (
	"hash/maphash"
	"sync"
)

// A tally is what some mentions of a term add to its counts.
type tally struct {
	text, gist uint32
	flags      counts // inFolder or inName
}

// A counter counts the terms of one file after another.
type counter struct {
	runs     [1 << 14]knownRun // a cache by hash, in which a collision overwrites
	counted  []*knownRun       // the runs whose counts are not yet in the postings
	postings postingTable
	stats    fileStats

	// These hold one block of text's runs.
	edges  [blockSize + 2]int
	hashes [blockSize/2 + 1]uint64
	// prefetched means nothing. It keeps the compiler from dropping the reads that it adds up.
	prefetched uint64
}

// A knownRun is a run of word bytes with its terms. It fills one line of a processor's cache.
type knownRun struct {
	hash  uint64
	count uint32
	size  uint32
	terms [6]term
}

// blockSize is how much text is divided into runs at a time.
const blockSize = 2048

var (
	counters = sync.Pool{New: func() any { return &counter{} }}
	runSeed  = maphash.MakeSeed()
)

// reset readies the counter for a file.
func (c *counter) reset() {
	c.postings.reset()
	c.stats = fileStats{}
}

// add adds each to the counts of every term in text, as often as it occurs.
func (c *counter) add(text string, each tally) {
	for text != "" {
		edges, size := c.firstRuns(text)
		hashes := c.hashes[:len(edges)/2]
		for i := range hashes {
			hashes[i] = maphash.String(runSeed, text[edges[2*i]:edges[2*i+1]])
		}
		// Reading all their places at once lets the processor wait for them together.
		for _, hash := range hashes {
			c.prefetched += c.placeOf(hash).hash
		}
		for i, hash := range hashes {
			known := c.placeOf(hash)
			if known.hash != hash {
				c.learn(text[edges[2*i]:edges[2*i+1]], hash, each)
				continue
			}
			if known.count == 0 {
				c.counted = append(c.counted, known)
			}
			known.count++
		}
		text = text[size:]
	}
	for _, known := range c.counted {
		c.settle(known, each)
	}
	c.counted = c.counted[:0]
}

func (c *counter) placeOf(hash uint64) *knownRun { return &c.runs[hash%uint64(len(c.runs))] }

// firstRuns returns where each run in the first block of text starts and ends, and the block's size.
// It does not branch on the bytes, as runs does, since a processor cannot predict where words end.
func (c *counter) firstRuns(text string) (edges []int, size int) {
	size = min(len(text), blockSize)
	count := 0
	var previous uint8
	for at, b := range []byte(text[:size]) {
		c.edges[count] = at
		count += int(wordBytes[b] ^ previous)
		previous = wordBytes[b]
	}
	if previous == 1 {
		for size < len(text) && wordBytes[text[size]] == 1 {
			size++
		}
		c.edges[count] = size
		count++
	}
	return c.edges[:count], size
}

// learn counts a run that is not in the cache, and puts it there if its terms fit.
func (c *counter) learn(run string, hash uint64, each tally) {
	terms := appendTerms(make([]term, 0, maxWords+1), run)
	c.addTerms(terms, each)
	if known := c.placeOf(hash); len(terms) <= len(known.terms) {
		c.settle(known, each)
		known.hash = hash
		known.size = uint32(copy(known.terms[:], terms))
	}
}

// settle moves a run's count to the postings of its terms.
func (c *counter) settle(run *knownRun, each tally) {
	if run.count > 0 {
		c.addTerms(run.terms[:run.size], tally{text: each.text * run.count, gist: each.gist * run.count, flags: each.flags})
		run.count = 0
	}
}

func (c *counter) addTerms(terms []term, each tally) {
	for _, t := range terms {
		c.postings.add(t, each)
	}
	c.stats.text += each.text * uint32(len(terms))
	c.stats.gist += each.gist * uint32(len(terms))
}

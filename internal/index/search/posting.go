package search

import (
	"encoding/binary"

	"irisd/internal/record/varint"
)

// A posting packs a term, a file's number and the term's counts in that file,
// from the high bits down, so that postings sort as integers.
type posting uint64

const (
	fileBits  = 12
	countBits = 16
)

func newPosting(t term, c counts) posting { return posting(t)<<(fileBits+countBits) | posting(c) }

func (p posting) in(file int) posting { return p | posting(file)<<countBits }
func (p posting) term() term          { return term(p >> (fileBits + countBits)) }
func (p posting) file() int           { return int(p >> countBits & (1<<fileBits - 1)) }
func (p posting) counts() counts      { return counts(p & (1<<countBits - 1)) }

// counts says how often a term is in each field. Larger counts are capped, which hardly changes a score.
type counts uint16

const (
	maxTextCount        = 1<<8 - 1
	maxGistCount        = 1<<6 - 1
	inFolder     counts = 1 << 14
	inName       counts = 1 << 15
	onceInText   counts = 1
)

// plus adds a tally to the counts.
func (c counts) plus(t tally) counts {
	text := min(uint32(c.text())+t.text, maxTextCount)
	gist := min(uint32(c.gist())+t.gist, maxGistCount)
	return counts(text|gist<<8) | c&(inFolder|inName) | t.flags
}

func (c counts) text() int { return int(c & maxTextCount) }
func (c counts) gist() int { return int(c >> 8 & maxGistCount) }

// sortByTerm is a radix sort. It keeps the order of each term's postings, and
// is several times as fast as comparing.
func sortByTerm(postings []posting) []posting {
	const digitBits, digitMask = 12, 1<<12 - 1
	spare := make([]posting, len(postings))
	for shift := 0; shift < termBits; shift += digitBits {
		var next [digitMask + 2]int
		for _, p := range postings {
			next[p.term()>>shift&digitMask+1]++
		}
		for digit := range digitMask {
			next[digit+1] += next[digit]
		}
		for _, p := range postings {
			digit := p.term() >> shift & digitMask
			spare[next[digit]] = p
			next[digit]++
		}
		postings, spare = spare, postings
	}
	return postings
}

func shardOf(t term, shards int) int { return int(uint64(t) * uint64(shards) >> termBits) }

// encodeShards encodes sorted postings into n shards.
func encodeShards(postings []posting, n int) [][]byte {
	shards := make([][]byte, n)
	lastTerms := make([]term, n)
	var list []byte
	for len(postings) > 0 {
		t := postings[0].term()
		lastFile := 0
		list = list[:0]
		for ; len(postings) > 0 && postings[0].term() == t; postings = postings[1:] {
			p := postings[0]
			step := uint64(p.file()-lastFile) << 1
			if p.counts() == onceInText {
				list = binary.AppendUvarint(list, step)
			} else {
				list = binary.AppendUvarint(list, step|1)
				list = binary.AppendUvarint(list, uint64(p.counts()))
			}
			lastFile = p.file()
		}
		i := shardOf(t, n)
		shards[i] = binary.AppendUvarint(shards[i], uint64(t-lastTerms[i]))
		shards[i] = varint.AppendTexts(shards[i], list)
		lastTerms[i] = t
	}
	return shards
}

// findPostings calls found for each of a segment's files that has a term in a
// shard. It returns false if the shard is damaged.
func findPostings(shard []byte, wanted term, files int, found func(file int, c counts)) bool {
	terms := decoder{Rest: shard}
	for t := term(0); terms.More() && t <= wanted; {
		t += term(terms.Number())
		list := decoder{Rest: terms.Text()}
		if t != wanted {
			continue
		}
		for file := uint64(0); list.More(); {
			step := list.Number()
			file += step >> 1
			c := onceInText
			if step&1 != 0 {
				c = counts(list.Number())
			}
			if list.Broken || file >= uint64(files) {
				return false
			}
			found(int(file), c)
		}
		break
	}
	return !terms.Broken
}

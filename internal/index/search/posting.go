package search

import "encoding/binary"

// A posting packs a term, a file's number and the counts of the one in the
// other, from the high bits down, so that postings sort as integers.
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

// counts is a tally in 16 bits. Ranking hardly tells larger numbers apart.
type counts uint16

const (
	maxTextCount        = 1<<8 - 1
	maxGistCount        = 1<<6 - 1
	inFolder     counts = 1 << 14
	inName       counts = 1 << 15
	onceInText   counts = 1
)

func countsOf(t tally) counts {
	return counts(min(t.text, maxTextCount)|min(t.gist, maxGistCount)<<8) |
		counts(min(t.folder, 1))*inFolder | counts(min(t.name, 1))*inName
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

// encodeShards shares sorted postings out between n shards.
func encodeShards(postings []posting, n int) [][]byte {
	shards, last := make([][]byte, n), make([]term, n)
	var list []byte
	for len(postings) > 0 {
		t, file := postings[0].term(), 0
		for list = list[:0]; len(postings) > 0 && postings[0].term() == t; postings = postings[1:] {
			p := postings[0]
			if step := uint64(p.file()-file) << 1; p.counts() == onceInText {
				list = binary.AppendUvarint(list, step)
			} else {
				list = binary.AppendUvarint(binary.AppendUvarint(list, step|1), uint64(p.counts()))
			}
			file = p.file()
		}
		i := shardOf(t, n)
		shards[i], last[i] = appendString(binary.AppendUvarint(shards[i], uint64(t-last[i])), list), t
	}
	return shards
}

// findPostings calls found for each of a segment's files that has a term in a
// shard. It reports whether the shard made sense.
func findPostings(shard []byte, wanted term, files int, found func(file int, c counts)) bool {
	terms := decoder{rest: shard}
	for t := term(0); terms.more() && t <= wanted; {
		t += term(terms.number())
		list := decoder{rest: terms.bytes()}
		if t != wanted {
			continue
		}
		for file := uint64(0); list.more(); {
			step, c := list.number(), onceInText
			if step&1 != 0 {
				c = counts(list.number())
			}
			if file += step >> 1; list.broken || file >= uint64(files) {
				return false
			}
			found(int(file), c)
		}
		break
	}
	return !terms.broken
}

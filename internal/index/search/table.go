package search

// A postingTable holds the postings of one file, by term. It has open addressing, which
// is several times as fast as a map, since a term is a hash already.
type postingTable struct {
	slots []posting // as many as a power of two, with 0 in those that are free
	used  []int32
}

// usualSlots is enough for most files, and few enough for a processor's first cache.
const usualSlots = 1 << 12

// reset readies the table for a file. Clearing it now, and not after the last file, brings
// it back into the processor's cache in one sweep.
func (p *postingTable) reset() {
	if len(p.slots) != usualSlots {
		p.slots = make([]posting, usualSlots)
	}
	clear(p.slots)
	p.used = p.used[:0]
}

func (p *postingTable) add(t term, more tally) {
	slot := p.slotOf(t)
	*slot = newPosting(t, slot.counts().plus(more))
}

// mark gives a term the least counts, however often it is marked.
func (p *postingTable) mark(t term) { *p.slotOf(t) |= newPosting(t, onceInText) }

// slotOf returns a term's slot. The caller must fill it if it is free.
func (p *postingTable) slotOf(t term) *posting {
	if 2*len(p.used) >= len(p.slots) {
		p.grow()
	}
	mask := len(p.slots) - 1
	for at := int(t) & mask; ; at = (at + 1) & mask {
		if p.slots[at] == 0 {
			p.used = append(p.used, int32(at))
			return &p.slots[at]
		}
		if p.slots[at].term() == t {
			return &p.slots[at]
		}
	}
}

func (p *postingTable) grow() {
	postings := p.list()
	p.slots = make([]posting, 4*len(p.slots))
	p.used = p.used[:0]
	for _, old := range postings {
		*p.slotOf(old.term()) = old
	}
}

func (p *postingTable) list() []posting {
	postings := make([]posting, len(p.used))
	for i, at := range p.used {
		postings[i] = p.slots[at]
	}
	return postings
}

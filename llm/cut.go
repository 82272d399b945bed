package llm

import (
	"slices"
	"sync"
)

const (
	// minCount is the smallest reported count of input tokens that is believed.
	// Servers report less as a placeholder, or for a prompt that they had cached.
	minCount = 256
	// A context's size is a power of two from minContext up, and a prompt that
	// was cut fills it to within contextSlack tokens.
	minContext   = 1024
	contextSlack = 8
	// plausibleCountsToTrust is how many different plausible counts show that a
	// server really counts tokens.
	plausibleCountsToTrust = 3
)

// A cutDetector notices that a server silently cut a prompt, because it reports
// too few input tokens. A low count may also come from another tokeniser or be
// made up, and a false alarm discards an answer that was billed. So the count must
// be the size of a context, or come from a server whose earlier counts were plausible.
type cutDetector struct {
	mu          sync.Mutex
	plausible   []int
	implausible []int // counts far above what was sent, which are ignored if they recur
}

func (d *cutDetector) wasCut(p *preparedRequest, count int) bool {
	if d == nil || p.InputTokens <= 0 || count < minCount {
		return false
	}
	size := p.bytes()
	least := min(p.InputTokens, size/bytesPerToken)
	most := 2*p.InputTokens + minCount
	if p.Schema != nil {
		most += len(p.Schema.JSON)
	}
	// Some servers leave the system prompt out of the count once they have cached it.
	leastUncached := least * (size - len(p.System)) / max(size, 1)

	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case slices.Contains(d.implausible, count):
	case count > most:
		d.implausible = remember(d.implausible, count)
	case fillsContext(count) && count < least*9/10:
		return true
	case count >= least*3/4:
		d.plausible = remember(d.plausible, count)
	default:
		return len(d.plausible) >= plausibleCountsToTrust && count < leastUncached/2
	}
	return false
}

func remember(counts []int, count int) []int {
	if len(counts) == maxRemembered || slices.Contains(counts, count) {
		return counts
	}
	return append(counts, count)
}

func fillsContext(count int) bool {
	for size := minContext; size > 0 && size-contextSlack <= count; size *= 2 {
		if count <= size+contextSlack {
			return true
		}
	}
	return false
}

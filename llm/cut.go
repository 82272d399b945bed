package llm

import (
	"slices"
	"sync"
)

const (
	// minCount is the least count of input tokens that says anything. Servers
	// report less as a placeholder, or for a prompt that they had cached.
	minCount = 256
	// Contexts are powers of two from minContext up, and a cut prompt fills one
	// to within contextSlack.
	minContext   = 1024
	contextSlack = 8
	// fairCountsToTrust is how many different fair counts show that a server
	// really counts.
	fairCountsToTrust = 3
)

// A countLog judges, from the input tokens that a server reports, whether it
// silently cut a prompt. A false alarm throws a paid answer away, and a low
// count may as well come from another tokeniser or a made-up figure, so a count
// must either be the size of a context or come from a server that has counted
// fairly before.
type countLog struct {
	mu       sync.Mutex
	fair     []int
	invented []int // counts far above what was sent
}

func (l *countLog) wasCut(p *plan, count int) bool {
	if l == nil || p.InputTokens <= 0 || count < minCount {
		return false
	}
	size := p.bytes()
	least, most := min(p.InputTokens, size/bytesPerToken), 2*p.InputTokens+minCount
	if p.Schema != nil {
		most += len(p.Schema.JSON)
	}
	// Some servers leave out the system prompt once they have cached it.
	uncached := least * (size - len(p.System)) / max(size, 1)

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case slices.Contains(l.invented, count):
	case count > most:
		l.invented = remember(l.invented, count)
	case fillsContext(count) && count < least*9/10:
		return true
	case count >= least*3/4:
		l.fair = remember(l.fair, count)
	default:
		return len(l.fair) >= fairCountsToTrust && count < uncached/2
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

package pipeline

import (
	"strings"
	"sync"
)

// arenaBlock is large enough for the runtime to give each block pages of its own.
const arenaBlock = 64 << 10

// A textArena keeps short texts end to end in a few large blocks. A million that lay scattered
// over the heap would double the time of each garbage collection. It is safe for concurrent use.
type textArena struct {
	mu    sync.Mutex
	block strings.Builder
}

// keep returns a copy of a text.
func (a *textArena) keep(text string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.block.Len()+len(text) > a.block.Cap() {
		a.block.Reset()
		a.block.Grow(max(arenaBlock, len(text)))
	}
	start := a.block.Len()
	a.block.WriteString(text)
	return a.block.String()[start:]
}

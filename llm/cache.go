package llm

import (
	"sync"
	"time"
)

// cacheLifetime is the shortest that a provider keeps a prefix.
const cacheLifetime = 5 * time.Minute

// A prefix is what requests must share to share a cache entry.
type prefix struct{ system, schema string }

// A prefixLog remembers when each prefix was last sent.
type prefixLog struct {
	mu   sync.Mutex
	sent map[prefix]time.Time
}

// worthCaching notes a request, and reports whether to mark its system prompt
// for the cache. Writing costs a quarter more than not, so only a prefix that
// is long enough and has just been seen to recur is marked.
func (l *prefixLog) worthCaching(req Request, minTokens int) bool {
	key := prefix{system: req.System}
	if req.Schema != nil {
		key.schema = string(req.Schema.JSON)
	}
	if minTokens == 0 || key.system == "" || len(key.system)+len(key.schema) < minTokens*bytesPerToken {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	last, seen := l.sent[key]
	if l.sent == nil || len(l.sent) == maxRemembered {
		l.sent = map[prefix]time.Time{}
	}
	l.sent[key] = time.Now()
	return seen && time.Since(last) < cacheLifetime
}

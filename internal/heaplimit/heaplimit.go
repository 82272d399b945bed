// Package heaplimit keeps garbage from multiplying the memory of a large job.
//
// A high GOGC makes a small job fast for a few megabytes, but would triple a heap of
// hundreds. A fixed GOMEMLIMIT prevents that, but has the collector run without pause once
// the live heap nears it. So the limit here rises with the live heap.
package heaplimit

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// lowest leaves room under a gigabyte for the parsers' processes and the database's pages.
const lowest = 770 << 20

// Start sets the process's limit, now and after each collection. It yields to the user's GOMEMLIMIT.
func Start() {
	if os.Getenv("GOMEMLIMIT") == "" {
		adjust(struct{}{})
	}
}

func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(limitFor(int64(live[0].Value.Uint64())))
	// Nothing points to this object, so the next collection frees it.
	runtime.AddCleanup(new(*int), adjust, struct{}{})
}

func limitFor(live int64) int64 { return max(lowest, live+live/3) }

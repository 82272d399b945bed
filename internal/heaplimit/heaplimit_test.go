package heaplimit

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
)

func TestTheLimitIsSetAgainAfterEachCollection(t *testing.T) {
	t.Setenv("GOMEMLIMIT", "")
	Start()
	for range 3 {
		debug.SetMemoryLimit(math.MaxInt64)
		for tries := 0; debug.SetMemoryLimit(-1) != lowest; tries++ {
			if tries == 1000 {
				t.Fatal("the limit was not set again")
			}
			runtime.GC()
		}
	}
}

func TestTheLimitStaysAboveALargeHeap(t *testing.T) {
	if got := limitFor(3 << 30); got != 4<<30 {
		t.Errorf("the limit for 3 GB is %d", got)
	}
}

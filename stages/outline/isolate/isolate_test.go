package isolate

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"
)

var obey *Func[string, string]

func init() {
	obey = Register("obey", func(order string) string {
		switch order {
		case "crash":
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case "spin":
			for n := 0; n >= 0; n = (n + 1) % 2 {
				_ = os.Getpid()
			}
		case "grow":
			for hoard := [][]byte{}; len(hoard) < 2048; time.Sleep(time.Millisecond) {
				hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
			}
		}
		return strconv.Itoa(os.Getpid()) + os.Getenv("OPENAI_API_KEY")
	})
}

var roomy = Limits{CPU: time.Minute, Memory: 4 << 30}

func TestAFailureCostsOneCall(t *testing.T) {
	defer Shutdown()
	for order, c := range map[string]struct {
		limits Limits
		want   error
	}{
		"crash": {roomy, ErrCrashed},
		"spin":  {Limits{CPU: 50 * time.Millisecond, Memory: roomy.Memory}, ErrTime},
		"grow":  {Limits{CPU: roomy.CPU, Memory: 64 << 20}, ErrMemory},
	} {
		if _, err := obey.Call(order, c.limits); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", order, err, c.want)
		}
		if _, err := obey.Call("", roomy); err != nil {
			t.Errorf("after %s: %v", order, err)
		}
	}
}

func TestChildrenAreReusedAndReplaced(t *testing.T) {
	defer Shutdown()
	t.Setenv("OPENAI_API_KEY", "secret")
	first, _ := obey.Call("", roomy)
	pid, err := strconv.Atoi(first)
	if err != nil || pid == os.Getpid() {
		t.Fatalf("got %q, want the id of a child that has no key", first)
	}
	if second, _ := obey.Call("", roomy); second != first {
		t.Errorf("the second call went to process %s, want %s", second, first)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if third, err := obey.Call("", roomy); err != nil || third == first {
		t.Errorf("after the idle child was killed, got %q, %v", third, err)
	}
}

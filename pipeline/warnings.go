package pipeline

import "sync"

// warnings gathers what is worth a user's attention, from any goroutine.
type warnings struct {
	mu   sync.Mutex
	list []string
}

func (w *warnings) warn(warning string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.list = append(w.list, warning)
}

// take returns the warnings since it was last called.
func (w *warnings) take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	list := w.list
	w.list = nil
	return list
}

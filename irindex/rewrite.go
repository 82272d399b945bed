package irindex

import "slices"

// Rewrite returns a copy of the prompt with each value replaced by what change
// makes of it. The origin is nil for a value that was not taken from a file.
func (p *Prompt) Rewrite(change func(key, value string, from *Origin) string) *Prompt {
	if p == nil {
		return nil
	}
	rewritten := *p
	rewritten.slots = slices.Clone(p.slots)
	for i := range rewritten.slots {
		s := &rewritten.slots[i]
		if s.kind == Interpolation {
			s.value = valid(change(s.key, s.value, s.from))
		}
		s.inner = slices.Clone(s.inner)
		for n, inner := range s.inner {
			s.inner[n] = inner.Rewrite(change)
		}
	}
	return &rewritten
}

package irindex

import "slices"

// Rewrite returns a copy of the prompt with each value replaced by what edit
// returns. For a quoted value, edit also gets the copy's origin, which it may
// change; for any other, from is nil. Templates keep their text and location.
func (p *Prompt) Rewrite(edit func(key, value string, from *Origin) string) *Prompt {
	if p == nil {
		return nil
	}
	rewritten := *p
	rewritten.slots = slices.Clone(p.slots)
	for i := range rewritten.slots {
		s := &rewritten.slots[i]
		if s.from != nil {
			s.from = new(*s.from)
		}
		if s.kind == Interpolation {
			s.value = valid(edit(s.key, s.value, s.from))
		}
		s.inner = slices.Clone(s.inner)
		for j, inner := range s.inner {
			s.inner[j] = inner.Rewrite(edit)
		}
	}
	return &rewritten
}

package wording

import (
	"slices"

	"irisd/internal/record"
)

// reach counts the lines of members, of their parts and of all that they use.
func (s *source) reach(from ...*member) int {
	seen := make([]bool, len(s.members))
	lines := 0
	for queue := slices.Clone(from); len(queue) > 0; {
		m := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if seen[m.index] || m.Kind == record.Import {
			continue
		}
		seen[m.index] = true
		lines += m.lines
		queue = append(queue, m.parts...)
		for _, used := range m.Uses {
			queue = append(queue, &s.members[used])
		}
	}
	return lines
}

// centre returns the declaration that most of the file serves, or nil.
func (s *source) centre() *member {
	type candidate struct {
		*member
		size int
	}
	var candidates []candidate
	public := 0
	for i := range s.members {
		m := &s.members[i]
		if m.Kind == record.Import || m.parent != nil || isAnonymous(m) || m.Name == "_" || m.Name == "init" {
			continue
		}
		size := m.End - m.Start + 1
		for _, part := range m.parts {
			if part.Start > m.End || part.End < m.Start {
				size += part.lines
			}
		}
		if s.isPublic(m) && (m.Kind == record.Function || len(m.parts) > 0) {
			size *= 3
			public++
		}
		candidates = append(candidates, candidate{m, size})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.size - a.size })
	if len(candidates) > 1 {
		// There is no centre if the two largest are alike and neither reaches nearly all the file.
		a, b := candidates[0], candidates[1]
		if a.Kind == b.Kind && b.size*10 > a.size*7 && max(s.reach(a.member), s.reach(b.member))*10 < s.declLines*9 {
			return nil
		}
	}
	var best *member
	var highest float64
	for _, c := range take(candidates, 4) {
		share := float64(s.reach(c.member)) / float64(s.declLines)
		score := share + 0.4*float64(c.size)/float64(candidates[0].size)
		if c.Kind == record.Type && len(c.parts) > 1 {
			// A type outranks its constructor.
			share += 0.15
			score += 0.3
		}
		// One of many public names is the centre only if it is far larger than the others.
		standsOut := (public <= 4 || c.size >= s.declLines) && (public == 0 || s.isPublic(c.member))
		if c.Kind == record.Function && c.lines*2 < s.declLines && (share < 0.85 || public == 0 && c.size*5 < s.declLines) {
			continue // A small function is the centre only if it leads to nearly everything.
		}
		isFile := c.Kind == record.Type && (c.End-c.Start)*10 >= s.Lines*8
		if share >= 0.65 && (standsOut || isFile) && score > highest {
			best = c.member
			highest = score
		}
	}
	return best
}

// recurringType returns the commented public type that most of the file's names
// repeat, as those around Cookie do, or nil.
func (s *source) recurringType() *member {
	all := s.allMembers()
	for _, t := range all {
		if t.Kind != record.Type || len(t.parts) == 0 || len(t.object) == 0 || !s.isPublic(t) {
			continue
		}
		repeats := func(m *member) bool { return m.Owner == t.Name || m.object.holds(t.object) }
		if weightOf(all, repeats) >= 0.7*totalWeight(all) && s.commentOf(t).text != "" {
			return t
		}
	}
	return nil
}

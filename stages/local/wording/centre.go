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
		seen[m.index], lines = true, lines+m.lines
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
	lines, public := 0, 0
	for i := range s.members {
		m := &s.members[i]
		if m.Kind == record.Import {
			continue
		}
		if lines += m.lines; m.parent != nil || isAnonymous(m) || m.Name == "_" || m.Name == "init" {
			continue
		}
		size := m.End - m.Start + 1
		for _, part := range m.parts {
			if part.Start > m.End || part.End < m.Start {
				size += part.lines
			}
		}
		if s.isPublic(m) && (m.Kind == record.Function || len(m.parts) > 0) {
			size, public = size*3, public+1
		}
		candidates = append(candidates, candidate{m, size})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.size - a.size })
	if len(candidates) > 1 {
		// Twins that do not use each other leave the file without a centre.
		a, b := candidates[0], candidates[1]
		if a.Kind == b.Kind && b.size*10 > a.size*7 && max(s.reach(a.member), s.reach(b.member))*10 < lines*9 {
			return nil
		}
	}
	var best *member
	var highest float64
	for _, c := range candidates[:min(len(candidates), 4)] {
		share := float64(s.reach(c.member)) / float64(lines)
		// One of many public names is the centre only if it dwarfs the others.
		score := share + 0.4*float64(c.size)/float64(candidates[0].size)
		if c.Kind == record.Type && len(c.parts) > 1 {
			share, score = share+0.15, score+0.3 // it outranks its constructor
		}
		stands := (public <= 4 || c.size >= lines) && (public == 0 || s.isPublic(c.member))
		if c.Kind == record.Function && c.lines*2 < lines && (share < 0.85 || public == 0 && c.size*5 < lines) {
			continue // it is one of several, or only happens to stand on top of the calls
		}
		isFile := c.Kind == record.Type && (c.End-c.Start)*10 >= s.Lines*8
		if share >= 0.65 && (stands || isFile) && score > highest {
			best, highest = c.member, score
		}
	}
	return best
}

// namesake returns the commented public type that most of the file's names
// repeat, as those around Cookie do, or nil.
func (s *source) namesake() *member {
	var all []*member
	for _, g := range s.groups {
		all = append(all, g.members...)
	}
	sortByWeight(all)
	for _, t := range all {
		if t.Kind != record.Type || len(t.parts) == 0 || len(t.object) == 0 || !s.isPublic(t) {
			continue
		}
		repeats := func(m *member) bool { return m.Owner == t.Name || m.object.holds(t.object) }
		if weightOf(all, repeats) >= 0.7*weightOf(all, everyone) && s.gloss(t).text != "" {
			return t
		}
	}
	return nil
}

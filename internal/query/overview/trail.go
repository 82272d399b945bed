package overview

// This file follows a program from its entry point to the files that run its parts.

import (
	"cmp"
	"math"
	"path"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/text/phrase"
)

// trail leads from an entry point to the best orchestrator near it, and on from there
// to one of another part, for as long as there is room. Each file uses the next.
func (s *survey) trail(start *file) []entry {
	const mostFiles = 4
	files := []*file{start}
	least := 0.0 // A step that is far weaker than the first is a detour.
	for {
		distances := s.distances(files[len(files)-1])
		room := mostFiles + 1 - len(files)
		scores := map[string]float64{}
		for f, distance := range distances {
			isPartVisited := slices.ContainsFunc(files[1:], func(visited *file) bool { return visited.part == f.part })
			if distance == 0 || distance > room || isPartVisited {
				continue
			}
			if score := s.orchestration(f); score > least && s.isOnward(s.wayTo(f, distances), files) {
				scores[f.Path] = score / math.Sqrt(float64(distance))
			}
		}
		if len(scores) == 0 {
			break
		}
		best := s.byPath[ranked(scores)[0]]
		least = cmp.Or(least, s.orchestration(best)/4)
		files = append(files, s.wayTo(best, distances)...)
	}
	var trail []entry
	for _, f := range files[1:] {
		reason := "Reached from the file above"
		if used := len(partsUsed(f)); used > 1 {
			reason += "; uses " + phrase.Count(used, "other part")
		}
		trail = append(trail, entry{file: f, reason: reason})
	}
	return trail
}

// isOnward reports whether a way is new, and does not pass through a file of settings
// or types: one that is more used than using, and calls nothing in the next.
func (s *survey) isOnward(way, visited []*file) bool {
	for i, f := range way[:len(way)-1] {
		if len(s.users(f, s.isProduct)) <= len(f.uses) {
			continue
		}
		references, _ := s.graph.References(f.Path) // The overview ends by checking the graph's Err.
		if !slices.ContainsFunc(references, func(r links.Reference) bool { return r.Call && r.File == way[i+1].Path }) {
			return false
		}
	}
	return !slices.ContainsFunc(way, func(f *file) bool { return slices.Contains(visited, f) })
}

// orchestration scores a file by the parts that it sets to work, itself or through the
// neighbours that it uses. It is 0 for one that no other part uses, or that is more used than using.
func (s *survey) orchestration(f *file) float64 {
	const fewestParts = 3
	neighbours := filter(f.uses, func(used *file) bool { return path.Dir(used.Path) == path.Dir(f.Path) && used.part == f.part })
	direct := len(partsUsed(f))
	all := len(partsUsed(append(neighbours, f)...))
	using := s.partsUsing(f)
	if all < fewestParts || using == 0 || using > all || 2*len(f.uses) < len(s.users(f, s.isProduct)) || f.isHelper {
		return 0
	}
	return float64(all*all) * math.Sqrt(float64(direct*len(f.uses))*f.weight)
}

// wayTo returns a shortest chain of links to a file, without the file from which the distances are counted.
// Where there are several, it goes through files that use many of the next one's
// names, and that use more files than use them.
func (s *survey) wayTo(f *file, distances map[*file]int) []*file {
	if distances[f] == 1 {
		return []*file{f}
	}
	strengths := map[string]float64{}
	for _, link := range s.graph.To(f.Path) {
		if from := s.byPath[link.From]; distances[from] == distances[f]-1 && slices.Contains(from.uses, f) {
			strengths[link.From] = link.Strength() * float64(len(from.uses)) / float64(len(s.graph.To(from.Path)))
		}
	}
	return append(s.wayTo(s.byPath[ranked(strengths)[0]], distances), f)
}

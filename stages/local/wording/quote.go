package wording

import (
	"strings"

	"irisd/internal/record"
)

// quotedIntent words a file with no centre by the comments of its two
// weightiest members that have one, and owns up to what they leave out. It
// returns "" if only minor members have comments.
func (s *source) quotedIntent(members []*member) string {
	const rest = ", among other things"
	var clauses []string
	var quoted []*member
	length := len(rest)
	for _, m := range members[:min(len(members), 5)] {
		if len(clauses) == 2 || m.weight < 0.5*members[0].weight {
			break
		}
		if clause := s.clause(m); clause != "" && length+len(clause) <= maxLength && (len(clauses) == 0 || clause != clauses[0]) {
			clauses, quoted, length = append(clauses, clause), append(quoted, m), length+len(clause)+len("; ")
		}
	}
	if len(clauses) == 0 {
		return ""
	}
	lines := 0
	for i := range s.members {
		if m := &s.members[i]; m.Kind != record.Import {
			lines += m.lines
		}
	}
	switch reach := s.reach(quoted...); {
	case reach*6 < lines:
		return ""
	case reach*10 < lines*8:
		return capitalise(strings.Join(clauses, "; ")) + rest + "."
	default:
		return capitalise(strings.Join(clauses, "; ")) + "."
	}
}

// clause returns a member's comment as something that its file does, as in
// "creates a pipe" or "defines Jar, a store of cookies", or "".
func (s *source) clause(m *member) string {
	g := s.gloss(m)
	text := strings.TrimSuffix(g.text, ".")
	if end := clauseEnd(text); end > 0 {
		text = text[:end]
	}
	if g.does {
		return text
	}
	_, said, _ := strings.Cut(text, m.Name+" ")
	if !g.full || m.Kind != record.Type || withoutSubject(said) == "" {
		return ""
	}
	if what, ok := strings.CutPrefix(said, "is "); ok {
		return "defines " + m.Name + ", " + what
	}
	return "defines " + m.Name + ", which " + said
}

// saysLittle reports whether a topic is one name, or has a noun that would fit
// any code.
func saysLittle(topic string) bool {
	return hasPrefix(topic, "the ") || hasSuffix(topic, "operations", "handling", "logic")
}

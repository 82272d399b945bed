package wording

import (
	"strings"

	"irisd/internal/record"
)

// quotedIntent quotes the comments of the two heaviest members that have one, and says
// so if they leave much out. It returns "" if only minor members have comments.
func (s *source) quotedIntent(members []*member) string {
	const rest = ", among other things"
	var clauses []string
	var quoted []*member
	length := len(rest)
	for _, m := range take(members, 5) {
		if len(clauses) == 2 || m.weight < 0.5*members[0].weight {
			break
		}
		if clause := s.clause(m); clause != "" && length+len(clause) <= maxLength && (len(clauses) == 0 || clause != clauses[0]) {
			clauses = append(clauses, clause)
			quoted = append(quoted, m)
			length += len(clause) + len("; ")
		}
	}
	reach := s.reach(quoted...)
	if len(clauses) == 0 || reach*6 < s.declLines {
		return ""
	}
	return capitalise(strings.Join(clauses, "; ")) + either(reach*10 < s.declLines*8, rest, "") + "."
}

// clause returns a member's comment as something that its file does, as in
// "creates a pipe" or "defines Jar, a store of cookies", or "".
func (s *source) clause(m *member) string {
	c := s.commentOf(m)
	text := strings.TrimSuffix(c.text, ".")
	if end := clauseEnd(text); end > 0 {
		text = text[:end]
	}
	if c.does {
		return text
	}
	_, said, _ := strings.Cut(text, m.Name+" ")
	if !c.full || m.Kind != record.Type || withoutSubject(said) == "" {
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

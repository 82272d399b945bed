package wording

// This file labels a block by what its functions do, as in "Reading and writing headers".

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// activityLabels returns ways to name a group by its members' names, the best first. Some may be empty.
func (s *source) activityLabels(g *group) []string {
	members := s.workers(g)
	total := totalWeight(members)
	topics := s.topicsOf(members, 2)
	isShared := len(topics) > 0 && len(topics[0].holders) > 1
	var labels []string
	if isShared && topics[0].weight >= 0.6*total {
		labels = append(labels, s.topicLabel(topics[0]))
	}
	lead := members[0]
	servesLead := lead.isEntry && !slices.ContainsFunc(members[1:], func(m *member) bool { return m.isEntry })
	if lead.weight >= 0.55*total || servesLead {
		labels = append(labels, s.activityOf(lead, true), s.activityOf(lead, false))
	}
	verbs := s.verbsOf(members, 0.6)
	if len(verbs) == 1 && len(topics) > 0 && !listed("get set check", verbs[0]) {
		labels = append(labels, gerund(verbs[0])+" "+topicSeries(topics))
	}
	if isShared && len(topics) > 1 && topics[0].weight+topics[1].weight >= 0.6*total {
		labels = append(labels, topicSeries(topics))
	}
	if totalWeight(take(members, 2)) >= 0.55*total {
		labels = append(labels, s.pairLabel(members))
	}
	// No name or two speak for the rest, so the label is as wide as the group.
	return append(labels, s.wideLabels(g, verbs)...)
}

// partialLabels names a group by only some of its members, for when no label covers it.
func (s *source) partialLabels(g *group) []string {
	members := s.workers(g)
	labels := []string{s.pairLabel(members)}
	for _, m := range take(members, 4) {
		labels = append(labels, s.activityOf(m, true), s.activityOf(m, false))
	}
	labels = append(labels, topicSeries(s.topicsOf(members, 2)))
	if lead := members[0]; len(s.nameOf(lead).object) > 0 && !strings.ContainsAny(lead.Name, "0123456789") {
		labels = append(labels, s.inWords(lead.Name))
	}
	return labels
}

// workers returns the functions that do a group's work, or all its leaves if it is mostly values.
func (s *source) workers(g *group) []*member {
	if mostly(g.leaves, (*member).isValue) {
		return g.leaves
	}
	return preferring(slices.Clone(g.leaves), func(m *member) bool {
		return m.Kind == record.Function && !s.isFactory(m) && !isConstructor(m) && !m.isRoutine()
	})
}

// pairLabel names what the first two members do, or returns "".
func (s *source) pairLabel(members []*member) string {
	if len(members) < 2 {
		return ""
	}
	return pair(s.activityOf(members[0], false), s.activityOf(members[1], false))
}

// wideLabels name a group by the type that it introduces, or by the verbs that cover it.
func (s *source) wideLabels(g *group, verbs []string) (labels []string) {
	if i := slices.IndexFunc(g.leaves, isNamedType); i >= 0 && s.ownerOf(g.leaves) == s.inWords(g.leaves[i].Name) {
		labels = append(labels, s.titleOf(g.leaves[i]))
	}
	owner := lastWords(cmp.Or(s.ownerOf(g.leaves), s.inWords(s.place.name)), 2)
	if noun, ok := lookUp("get:accessors set:settings check:checks", strings.Join(verbs, " ")); ok {
		return append(labels, strings.TrimSpace(singular(owner)+" "+noun))
	}
	hasWeakVerb := slices.ContainsFunc(verbs, func(verb string) bool { return listed(weakVerbs, verb) })
	if len(verbs) > 1 && len(verbs) <= 3 && !hasWeakVerb {
		labels = append(labels, series(gerunds(verbs)))
	}
	return labels
}

// topicLabel names a topic with the one or two things that are done to it.
func (s *source) topicLabel(t topic) string {
	things := plural(t.String())
	verbs := slices.DeleteFunc(s.verbsOf(t.holders, 0.75), func(verb string) bool { return listed("get set check", verb) })
	switch {
	case t.asHead < 0.5*t.weight:
		return cmp.Or(s.qualified(t), things)
	case len(verbs) == 1 || len(verbs) == 2:
		return series(gerunds(verbs)) + " " + things
	case len(verbs) > 2:
		return "managing " + things
	}
	return things
}

// qualified names a topic that only qualifies other nouns by the first of those, as in "cookie domain and path".
func (s *source) qualified(t topic) string {
	var heads []string
	for _, m := range t.holders {
		if object := s.nameOf(m).object; isNounPhrase(object) && !mentionsWords(t.String(), object[len(object)-1]) {
			heads = append(heads, object[len(object)-1])
		}
	}
	return strings.TrimSpace(singular(t.String()) + " " + series(take(distinct(heads), 2)))
}

// verbsOf returns the fewest verbs that cover a share of some members, or nil if too many have none.
func (s *source) verbsOf(members []*member, share float64) []string {
	var verbs []string
	weights := map[string]float64{}
	for _, m := range members {
		if v := s.nameOf(m).verb; v != nil {
			verbs = append(verbs, v.base)
			weights[v.base] += m.weight
		}
	}
	verbs = distinct(verbs)
	slices.SortStableFunc(verbs, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	needed := share * totalWeight(members)
	for i, verb := range verbs {
		if needed -= weights[verb]; needed <= 0 {
			return verbs[:i+1]
		}
	}
	return nil
}

// activityOf names what one member does, in full or by the last words of its object. It returns "" if its name does not say.
func (s *source) activityOf(m *member, inFull bool) string {
	n := s.nameOf(m)
	if !inFull && len(n.object) > 0 {
		n = name{verb: n.verb, object: n.object[max(0, len(n.object)-2):]}
	}
	object := n.phrase(!takesNothing(m.Signature) && m.Kind == record.Function)
	if object == "" {
		if d := s.deedOf(m, maxLabelWords-1); makesLabel(d) {
			return gerund(baseForm(d.verb)) + " " + d.object
		}
	}
	if m.Kind == record.Function && entryNames[strings.ToLower(m.Name)] {
		n = name{verb: verbOf("run")}
	}
	if n.verb == nil {
		return either(len(n.object) > 0, bare(object), "")
	}
	if isGetter := n.verb.isWeak && listed("get check", n.verb.base); isGetter && len(n.object) > 0 {
		return bare(object)
	}
	if isBare := object == "" && len(n.object) == 0; isBare && lifecycleVerbs[firstWord(n.verb.base)] {
		if owner := s.inWords(cmp.Or(m.Owner, s.place.name)); owner != "" {
			object = "the " + cmp.Or(s.kind(nil), lastWord(owner))
		}
	}
	if object == "" && (n.verb.isWeak || len(n.object) > 0) {
		return ""
	}
	if object == "" {
		return strings.TrimSpace(lastWords(s.inWords(m.Owner), 2) + " " + gerund(withoutPreposition(n.verb.base)))
	}
	if isJoint(firstWord(object)) {
		return gerund(withoutPreposition(n.verb.base)) + " " + object
	}
	return gerund(n.verb.base) + " " + either(inFull || isCountable(lastWord(object)), object, bare(object))
}

// makesLabel reports whether a deed is a telling verb and a thing that needs no context.
func makesLabel(d deed) bool {
	isThing := d.object != "" && isKnownNoun(lastWord(d.object))
	isTelling := !listed("provides returns tells checks can offers", firstWord(d.verb))
	return isThing && isTelling && !pointsAround(d.object)
}

func topicSeries(topics []topic) string {
	var things []string
	for _, t := range topics {
		things = append(things, plural(t.String()))
	}
	return seriesOfThings(things)
}

// pair joins two phrases, and says once what they begin or end with, as in "file and byte readers".
func pair(a, b string) string {
	firstOfA, restOfA, _ := strings.Cut(a, " ")
	firstOfB, restOfB, _ := strings.Cut(b, " ")
	switch {
	case a == "" || b == "":
		return a + b
	case mentionsWords(a, b):
		return a
	case mentionsWords(b, a):
		return b
	case firstOfA == firstOfB:
		return firstOfA + " " + seriesOfThings([]string{restOfA, restOfB})
	case strings.HasSuffix(firstOfA, "ing") && sameThing(restOfA, restOfB):
		return firstOfA + " and " + b
	case strings.HasSuffix(firstOfA, "ing") || strings.HasSuffix(firstOfB, "ing"):
		return a + " and " + b
	}
	return seriesOfThings([]string{a, b})
}

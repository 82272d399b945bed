package wording

// This file says what a function does, from its comment or from its name.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// A deed is what a function does, as "parses" and "headers".
type deed struct {
	verb, object string
	by           *member
	// isQuoted says that the words are the author's own.
	isQuoted bool
	// isWeak says that it tells little, as a getter or a bare verb does.
	isWeak bool
}

func (d deed) String() string { return strings.TrimSpace(d.verb + " " + d.object) }

// quotedDeed returns the deed in a predicate, if that can be said in so many words.
func quotedDeed(m *member, predicate string, limit int) deed {
	verb, object, _ := strings.Cut(shortClause(predicate, m.Signature, limit), " ")
	if object == "" {
		return deed{}
	}
	return deed{verb: verb, object: object, by: m, isQuoted: true}
}

// deedOf returns what a function does, quoting at most so many words of its comment. The verb is empty if nothing can be said.
func (s *source) deedOf(m *member, limit int) deed {
	if m.Kind != record.Function || isAnonymous(m) || m.runsItself() || m.isRoutine() {
		return deed{}
	}
	if isConstructor(m) || s.isFactory(m) || s.isHollow(m) {
		return deed{}
	}
	read := &s.readings[m.index]
	if read.deed == nil {
		read.deed = new(s.namedDeed(m))
		read.deed.by = m
	}
	named := *read.deed
	c := s.commentOf(m)
	var quoted deed
	switch {
	case c.does:
		quoted = quotedDeed(m, c.text, limit)
	case c.text != "" && !c.full:
		quoted = quotedDeed(m, "provides "+withArticle(inSentence(c.text)), limit)
	}
	nameTells := !named.isWeak && named.object != ""
	if quoted.verb == "" || nameTells && !hasNews(quoted.object, named.String()) {
		return named
	}
	quoted.isWeak = m.lines <= 4 && listed("returns gets provides checks", quoted.verb)
	return quoted
}

// namedDeed reads what a function does from its name.
func (s *source) namedDeed(m *member) deed {
	parts := s.wordsOf(m)
	isQuestion := len(parts) > 0 && questionWords[parts[0]]
	if d := cmp.Or(s.resourceDeed(m), customaryDeed(m, parts)); d.verb != "" || isQuestion {
		return d
	}
	n := s.nameOf(m)
	isAny := !takesNothing(m.Signature) && (m.Owner == "" || n.verb == nil || n.verb.base != "set")
	object := n.phrase(isAny)
	switch {
	case n.verb == nil:
		return s.nounDeed(m, n, object)
	case len(n.object) == 0:
		implied := s.impliedObject(m, n.verb)
		if implied == "" && !intransitives[firstWord(n.verb.base)] {
			object = ""
		}
		object = strings.TrimSpace(implied + " " + object)
	}
	base := n.verb.base
	if object == "" || isJoint(firstWord(object)) {
		base = withoutPreposition(base)
	}
	if object == "" && (n.verb.isWeak || len(n.object) > 0 || nounVerbs[base] && m.lines <= 4) {
		return mention(m)
	}
	return deed{verb: thirdPerson(base), object: object, isWeak: object == "" && !m.isEntry || n.verb.isWeak && m.lines <= 6}
}

// nounDeed reads a name without a verb, which mostly is what the function returns.
func (s *source) nounDeed(m *member, n name, object string) deed {
	isThing := len(n.object) > 0 && object != "" && isKnownNoun(n.object[len(n.object)-1])
	mayBeCommand := isThing && verbOf(n.object[0]) != nil && !nounVerbs[n.object[0]] && !s.isProperty(m)
	mayBeVerb := len(n.object) == 1 && len(n.rest) == 0 && !takesNothing(m.Signature)
	switch {
	case sameWords(m.Name, s.place.name), s.isComponent(m):
		return deed{}
	case !isThing, mayBeCommand, mayBeVerb, !s.returnsValue(m):
		return mention(m)
	case len(n.rest) > 1 && n.rest[0] == "to":
		return deed{verb: "converts", object: object}
	}
	return deed{verb: "provides", object: object, isWeak: m.Owner != "" && m.lines < 12 || !m.isEntry}
}

// mention leaves a name that makes no sentence as it is written, if other files use it.
func mention(m *member) deed {
	if !m.isEntry || len(m.Name) < 3 || entryNames[strings.ToLower(m.Name)] {
		return deed{}
	}
	return deed{verb: offers, object: m.Name, isWeak: m.lines <= 3}
}

// offers is the verb of a deed that only names its function.
const offers = "offers"

// impliedObject returns what a function that is named by a bare verb acts on, or "". That
// is what its type is named for, as in PasswordStore.delete.
func (s *source) impliedObject(m *member, v *verb) string {
	if lifecycleVerbs[firstWord(v.base)] {
		return ""
	}
	owner := s.spell(cmp.Or(m.Owner, s.place.name))
	if last := len(owner) - 1; last > 0 && isCountable(singular(owner[last-1])) {
		isAgent := strings.HasPrefix(owner[last], strings.TrimSuffix(v.base, "e")) && hasSuffix(owner[last], "er", "or")
		if isAgent || listed("commands controller helper list manager registry repository service store", owner[last]) {
			return thing(owner[max(0, last-2):last], true)
		}
	}
	return ""
}

// resourceDeed reads an action of a controller, whose name is a convention for what it does to the file's subject.
func (s *source) resourceDeed(m *member) deed {
	const actions = "index:lists list:lists show:shows create:creates store:creates update:updates destroy:deletes delete:deletes"
	if s.place.kind != "controller" && !strings.HasSuffix(m.Owner, "Controller") {
		return deed{}
	}
	verb, isAction := lookUp(actions, strings.ToLower(m.Name))
	resource := strings.TrimSuffix(s.inWords(s.place.name), " controller")
	if !isAction || !isPlural(resource) {
		return deed{}
	}
	return deed{verb: verb, object: resource}
}

// customaryDeed reads the names whose first or last word is a convention, and no verb.
func customaryDeed(m *member, parts []string) deed {
	if len(parts) < 2 {
		return deed{}
	}
	first, last := parts[0], parts[len(parts)-1]
	rest := strings.Join(parts[1:], " ")
	switch {
	case questionWords[first] && m.Owner != "" && takesNothing(m.Signature):
		return deed{verb: "tells", object: "whether it " + first + " " + rest, isWeak: true}
	case listed("is has", first) && isNounPhrase(parts[1:]) && isKnownNoun(last):
		return deed{verb: "checks for", object: thing(parts[1:], true), isWeak: m.lines < 15}
	case questionWords[first]:
		return mention(m)
	case first == "to" && isNounPhrase(parts[1:]) && len(parts) <= 3 && (m.Owner == "" || takesNothing(m.Signature)):
		return deed{verb: "converts", object: first + " " + thing(parts[1:], true), isWeak: m.lines < 10}
	case first == "from" && isNounPhrase(parts[1:]):
		return deed{verb: "can be made", object: "from " + thing(parts[1:], true), isWeak: true}
	case isHook(m):
		return deed{verb: "provides", object: "the " + m.Name + " hook"}
	case first == "on":
		return deed{verb: "responds to", object: strings.TrimSuffix(rest, " event") + " events"}
	case listed("changed clicked pressed", last) && verbOf(first) == nil:
		return deed{verb: "responds to", object: strings.Join(parts, " ") + " events"}
	}
	return deed{}
}

// withoutPreposition turns "waits for" into "waits", and leaves "sets up".
func withoutPreposition(verb string) string {
	if isJoint(lastWord(verb)) && lastWord(verb) != "in" {
		return firstWord(verb)
	}
	return verb
}

// A style says how much room there is for deeds.
type style struct {
	// clause is the most words to quote from one comment, and total the most in all.
	clause, total int
	// enough is how many deeds that say much leave no place for those that say little.
	enough int
}

var (
	briefly = style{clause: 14, total: 30, enough: 2}
	fully   = style{clause: 22, total: 50, enough: 4}
)

// deedsOf returns what the first of some functions do, in their order in the file. Where
// their names say little, the steps of the first speak for it.
func (s *source) deedsOf(functions []*member, room style) []deed {
	const maxDeeds = 10
	total := totalWeight(functions)
	var strong, weak []deed
	for i, m := range take(functions, maxMembers) {
		isMinor := m.weight < 0.2*functions[0].weight && !m.isEntry
		if isMinor && len(strong) > 2 || len(strong) == maxDeeds {
			break
		}
		d := s.deedOf(m, room.clause)
		isBare := d.object == "" || d.verb == offers
		saysLittle := isBare || !d.isQuoted && m.weight > 0.6*total
		var steps []deed
		if i == 0 && saysLittle && m.weight > 0.3*total {
			steps = s.steps(m)
		}
		switch {
		case d.verb == "", isBare && len(steps) > 1:
		case d.isWeak:
			weak = append(weak, d)
		default:
			strong = append(strong, d)
		}
		strong = append(strong, steps...)
	}
	if len(strong) >= room.enough {
		weak = nil
	}
	var chosen []deed
	length := 0
	for _, d := range take(append(strong, take(weak, 5)...), 2*maxDeeds) {
		if cost := costOf(d, chosen); cost > 0 && (len(chosen) == 0 || length+cost <= room.total) {
			chosen = append(chosen, d)
			length += cost
		}
	}
	// The function that matters most comes first, since a reader may stop there.
	if len(chosen) > 1 {
		place := func(d deed) int { return either(d.by == chosen[0].by, -1, d.by.index) }
		slices.SortStableFunc(chosen[1:], func(a, b deed) int { return place(a) - place(b) })
	}
	return chosen
}

// costOf returns the words that a deed adds to a sentence of others, or 0 if it adds nothing.
func costOf(d deed, others []deed) int {
	cost := countWords(d.String()) + 1
	for _, other := range others {
		switch {
		case other.covers(d):
			return 0
		case sameThing(other.object, d.object):
			cost = min(cost, 1)
		case other.verb == d.verb:
			cost = min(cost, countWords(bare(d.object))+1)
		}
	}
	return cost
}

// covers reports whether saying d makes a later deed needless.
func (d deed) covers(later deed) bool {
	if later.verb == offers && mentionsWords(d.object, later.object) {
		return true
	}
	if d.verb != later.verb {
		return false
	}
	goesOn := d.object == later.object || strings.HasPrefix(later.object, d.object+" ")
	rewords := later.isQuoted && countWords(later.object) > 5 && news(later.object, d.object) < 2
	if goesOn || rewords {
		return true
	}
	isKindOf := !d.isQuoted && d.object != "" && strings.HasSuffix(singular(later.object), singular(bare(d.object)))
	return d.verb != offers && (isKindOf || mentionsWords(d.object, bare(later.object)))
}

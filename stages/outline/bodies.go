package outline

// An outline needs nothing from a function's body or a variable's value, so a
// syntax error there must not harm it. This file sees to that for all languages.
//
// An error that the parser has kept within a body is ignored. Otherwise the
// regions around the errors are blanked, innermost first, and the text is parsed
// again. A region stays blank only if that parse shows it to be in a body.

import (
	"slices"
	"strings"

	"irisd/internal/record"
)

// A bodyRepair is the state of the work on one text.
type bodyRepair struct {
	language *Language
	text     string
	regions  []region
	tried    map[region]bool
	blanked  []region
	reading  *rawFile // of the text without the blanked regions
	// firstErrors are those of the whole text.
	firstErrors []syntaxError
}

// repairBodies takes a text and its broken reading. It returns the text without
// the bodies that mislead the parser, and the reading of that, which is broken
// only if an error lies outside all bodies.
func repairBodies(l *Language, text string, broken *rawFile) (string, *rawFile) {
	regions := findRegions(text, l.Tokens(text))
	if len(regions) == 0 || endsInString(l, text) {
		return text, broken
	}
	r := &bodyRepair{language: l, text: text, regions: regions, tried: map[region]bool{}, reading: broken, firstErrors: broken.errors}
	for range repairRounds(len(text)) {
		if r.errorsAreInBodies() || !r.blankSuspects() {
			break
		}
	}
	if r.errorsAreInBodies() {
		r.reading.Broken = false
	} else if r.reading.definitions() < broken.definitions() {
		return text, broken
	}
	return r.without(r.blanked), r.reading
}

// errorsAreInBodies also points ErrorAt to an error that is not.
func (r *bodyRepair) errorsAreInBodies() bool {
	errors := r.reading.errors
	if len(errors) == 0 || len(errors) >= maxErrors {
		return !r.reading.Broken
	}
	// An error comes before those inside it, which tell the place better.
	outside := -1
	for i, e := range errors {
		if outside >= 0 && !errors[outside].holds(e.span) {
			break
		}
		at := slices.IndexFunc(r.regions, func(around region) bool { return around.holds(e.span) })
		if at < 0 || r.bodyOwner(r.reading, r.regions[at]) == nil {
			outside = i
		}
	}
	if outside >= 0 {
		r.reading.ErrorAt = errors[outside].places[0]
	}
	return outside < 0
}

// blankSuspects makes one round of repair. It reports whether there was anything to try.
func (r *bodyRepair) blankSuspects() bool {
	suspects := r.suspects()
	if len(suspects) == 0 {
		return false
	}
	trial := parseOnce(r.language, r.without(slices.Concat(r.blanked, suspects)))
	var bodies []region
	for _, suspect := range suspects {
		r.tried[suspect] = true
		if owner := r.bodyOwner(trial, suspect); owner != nil && !r.holdsMembers(suspect, owner) {
			bodies = append(bodies, suspect)
		}
	}
	r.blanked = append(r.blanked, bodies...)
	if len(bodies) == len(suspects) {
		r.reading = trial
	} else if len(bodies) > 0 {
		r.reading = parseOnce(r.language, r.without(r.blanked))
	}
	return true
}

// suspects returns the regions to blank next. Those around the errors come first.
// A parser may notice an error far from its cause, so all that it skipped comes next.
func (r *bodyRepair) suspects() []region {
	var places []int
	for _, e := range r.reading.errors {
		places = append(places, e.places...)
	}
	slices.Sort(places)
	around := r.innermostUntried(func(part region) bool {
		next, _ := slices.BinarySearch(places, part.Start)
		return next < len(places) && places[next] <= part.End
	})
	if len(around) > 0 {
		return around
	}
	return r.innermostUntried(func(part region) bool {
		return slices.ContainsFunc(r.firstErrors, func(e syntaxError) bool { return e.within(part.span) != span{} })
	})
}

// innermostUntried leaves out a match that holds another, since its error may be
// only a consequence.
func (r *bodyRepair) innermostUntried(matches func(region) bool) []region {
	var found []region
	for _, part := range r.regions {
		holdsAnother := len(found) > 0 && part.holds(found[len(found)-1].span)
		if len(found) < maxErrors && !holdsAnother && !r.tried[part] && matches(part) {
			found = append(found, part)
		}
	}
	return found
}

// bodyOwner returns the declaration in whose body or value a region lies, or nil.
// The body of a type does not count.
func (r *bodyRepair) bodyOwner(reading *rawFile, part region) *rawDecl {
	d := reading.innermostAround(part.span)
	if d == nil || !r.isInBody(part, d) {
		return nil
	}
	return d
}

// isInBody takes the innermost declaration around a region.
func (r *bodyRepair) isInBody(part region, d *rawDecl) bool {
	switch {
	case part.End <= d.Head.Start:
		return true // the arguments of an annotation
	case d.Kind == record.Import:
		return false
	case d.Kind == record.Type: // Only the value or the arguments of an enum's case count.
		isValue := part.kind == assigned || part.kind == bracketed && r.text[part.Start-1] == '('
		return isValue && part.Start > d.Head.End+1
	case d.Kind == record.Statement: // The indented block of an if may be there to hold definitions.
		return part.kind != indented
	}
	inValue := d.NameAt < part.Start && strings.Contains(r.text[d.NameAt:part.Start], "=")
	return inValue || part.Start >= d.Head.End
}

// holdsMembers reports whether blanking a region of owner would lose definitions.
// One that is no deeper than a function around it has been misread.
func (r *bodyRepair) holdsMembers(part region, owner *rawDecl) bool {
	for i := range r.reading.Decls {
		d := &r.reading.Decls[i]
		isDefinition := d.Kind == record.Function || d.Kind == record.Type
		if isDefinition && part.holds(span{d.NameAt, d.NameAt}) && (d.Depth > owner.Depth || owner.Kind != record.Function) {
			return true
		}
	}
	return false
}

func (r *bodyRepair) without(regions []region) string {
	e := &editor{text: r.text}
	for _, part := range regions {
		e.blankRegion(part)
	}
	return e.result()
}

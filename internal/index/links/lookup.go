package links

// This file finds names in scopes, and members in types and namespaces.

import (
	"slices"

	"irisd/stages/xrefs"
)

// lookUp returns what a bare name means in a scope.
func (r *resolver) lookUp(from symbol, name string) value {
	l := from.file.language
	for scope := from; ; scope = scope.parent() {
		isNamespace := scope.info().Kind == xrefs.Namespace
		if isNamespace || l.implicitSelf {
			// A base from outside might have any name, which must not hide those around the type.
			if found := r.memberOf(scope, name); found.isKnown() && found.form != opaque {
				return found
			}
		}
		if scope.isFile() || isNamespace && l.closedNamespaces {
			break
		}
	}
	if l.global == nil {
		return value{}
	}
	return l.global(r, from, name)
}

// member returns a member of any value.
func (r *resolver) member(of value, name string) value {
	of = r.typeOf(of)
	switch of.form {
	case declared:
		var found value
		for _, owner := range of.preferring(isNoFunction).symbols {
			found = union(found, r.memberOf(owner, name))
		}
		return found
	case space:
		if inSpace := of.file.language.inSpace; inSpace != nil {
			return inSpace(r, of, name)
		}
		return r.shared(of.name, "", name)
	case composite:
		return outsideValue("")
	}
	return of
}

// memberOf returns a member of one symbol: its own, or else one of its bases'.
func (r *resolver) memberOf(owner symbol, name string) value {
	found := r.written(owner, name)
	// A type may have a field here and a method of the same name elsewhere.
	searchesOn := !found.isKnown() || owner.info().Kind == xrefs.Type || slices.ContainsFunc(found.symbols, isForward)
	if elsewhere := owner.file.language.elsewhere; elsewhere != nil && searchesOn {
		found = union(found, elsewhere(r, owner, name))
	}
	if found.isKnown() {
		return found
	}
	return r.inheritedMember(owner, name)
}

// written returns a member that stands inside its owner, in the same file.
func (r *resolver) written(owner symbol, name string) value {
	r.noteName(owner.file, name)
	return r.followAliases(owner.file.members[memberKey{owner.id, name}])
}

// followAliases returns the value of symbols, with each alias replaced by what it stands for.
// It leaves out those that do not fit the usage.
func (r *resolver) followAliases(symbols []symbol) value {
	var found value
	for _, s := range symbols {
		if s.info().Kind == xrefs.Alias {
			found = union(found, r.typeExpr(s))
		} else {
			found = union(found, s.value())
		}
	}
	return found.where(func(s symbol) bool { return r.usage.Fits(s.info()) })
}

type inheritedName struct {
	owner symbol
	name  string
	usage xrefs.Usage
}

// inheritedMember returns the member of the first base that has it. If none does
// but one is from outside, the member is opaque.
func (r *resolver) inheritedMember(owner symbol, name string) value {
	r.noteSymbol(owner)
	if len(owner.info().Bases) == 0 || r.depth >= maxDepth {
		return value{}
	}
	key := inheritedName{owner, name, r.usage}
	if found, begun := r.inherited[key]; begun {
		return found
	}
	r.inherited[key] = value{}
	r.depth++
	found := r.searchBases(owner, name)
	r.depth--
	r.inherited[key] = found
	return found
}

func (r *resolver) searchBases(owner symbol, name string) (best value) {
	isNamespace := owner.info().Kind == xrefs.Namespace
	for _, id := range owner.info().Bases {
		found := r.memberOfBase(r.typeOf(r.evaluate(owner.file, id)), name)
		if isNamespace {
			found = found.where(func(s symbol) bool { return !s.info().Private })
		}
		hasMember := best.isKnown() && best.form != opaque
		if found.isKnown() && (!hasMember || r.overrides(found, best, name)) {
			best = found
		}
		if isNamespace && best.isKnown() && best.form != opaque {
			break
		}
	}
	return best
}

func (r *resolver) memberOfBase(base value, name string) value {
	switch base.form {
	case declared, space:
		return r.member(base, name)
	case unknown, missing:
		return value{}
	}
	return value{form: opaque}
}

// overrides reports whether a later base's member replaces one that an earlier base only
// inherits from an ancestor of them both.
func (r *resolver) overrides(later, earlier value, name string) bool {
	if later.form != declared || earlier.form != declared || later.symbols[0] == earlier.symbols[0] {
		return false
	}
	owner := later.symbols[0].parent()
	return owner.info().Kind == xrefs.Type && slices.Contains(r.inheritedMember(owner, name).symbols, earlier.symbols[0])
}

// shared returns what files have shared in a space, as far as the current file sees it.
func (r *resolver) shared(spaceName, owner, name string) value {
	r.lookups.note(lookupOf(spaceName, name))
	found := symbolsValue(r.sharedUnder(sharedKey{spaceName, owner, name}))
	if sees := r.current.language.sees; sees != nil {
		found = found.where(func(s symbol) bool { return sees(r, r.current, s.file) })
	}
	return r.followAliases(found.symbols)
}

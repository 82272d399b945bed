package outline

import (
	"slices"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// maxNamesakes is how many declarations of one name a mention can be taken to use.
const maxNamesakes = 3

// A resolver matches words to declarations. It goes by names alone, so a local
// variable that shadows a declaration counts as a use of it.
type resolver struct {
	*File
	parents []int
	named   map[string]*namesakes
}

// namesakes are the indices of the declarations that have one name.
type namesakes struct {
	imports []int
	free    []int            // reached by the bare name
	owned   map[string][]int // by owner
	members []int            // reached through a dot, which a function's variables are not
}

// resolveUses fills in what each declaration mentions.
func (f *File) resolveUses(raw []rawDecl) {
	r := resolver{File: f, parents: f.Parents(), named: make(map[string]*namesakes, len(raw))}
	for i := range raw {
		r.declare(i, &raw[i])
	}
	var open []int // the declarations around the token, outermost first
	next := 0
	for t, token := range f.Tokens {
		if token.Kind != lex.Identifier {
			continue
		}
		names := r.named[token.Text(f.Text)]
		if names == nil {
			continue
		}
		at := int(token.Start)
		for ; next < len(raw) && raw[next].Whole.Start <= at; next++ {
			open = append(open[:min(len(open), raw[next].Depth)], next)
		}
		for len(open) > 0 && raw[open[len(open)-1]].Whole.End <= at {
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			continue
		}
		user := open[len(open)-1]
		isOwnName := at == raw[user].NameAt && raw[user].Name != ""
		if raw[user].Kind != record.Import && !isOwnName {
			f.Decls[user].Uses = append(f.Decls[user].Uses, r.resolve(t, user, names)...)
		}
	}
	for i := len(raw) - 1; i >= 0; i-- {
		d := &f.Decls[i]
		// Names declared together, as in "a, b = f()", all use the value.
		if sharesHead(raw, i, i+1) && !sharesHead(raw, i, i+maxSharers) {
			d.Uses = append(d.Uses, f.Decls[i+1].Uses...)
		}
		slices.Sort(d.Uses)
		d.Uses = slices.DeleteFunc(slices.Compact(d.Uses), func(used int) bool { return raw[used].Head == raw[i].Head })
	}
}

func (r *resolver) declare(i int, d *rawDecl) {
	entry := func(name string) *namesakes {
		if r.named[name] == nil {
			r.named[name] = &namesakes{}
		}
		return r.named[name]
	}
	switch {
	case d.Kind == record.Import:
		for _, name := range d.Binds {
			names := entry(name)
			names.imports = appendNamesake(names.imports, i)
		}
	case d.Name == "" || d.Name == "_" || d.Name == d.Owner: // a constructor's name means its type
	case d.Owner == "":
		names := entry(d.Name)
		names.free = appendNamesake(names.free, i)
	default:
		names := entry(d.Name)
		if names.owned == nil {
			names.owned = map[string][]int{}
		}
		names.owned[d.Owner] = appendNamesake(names.owned[d.Owner], i)
		if !r.isLocal(i) {
			names.members = appendNamesake(names.members, i)
		}
	}
}

// isLocal reports whether a declaration is a variable of a function.
func (r *resolver) isLocal(i int) bool {
	parent := r.parents[i]
	return parent >= 0 && r.Decls[i].Kind != record.Function && r.Decls[parent].Kind == record.Function
}

// appendNamesake appends to a list, unless it is full.
func appendNamesake(list []int, i int) []int {
	if len(list) == maxNamesakes {
		return list
	}
	return append(list, i)
}

// resolve returns the declarations that a token inside the declaration user refers to.
func (r *resolver) resolve(token, user int, names *namesakes) []int {
	before := r.word(token - 1)
	if before != "" && before != r.language.notSelector && slices.Contains([]string{".", "?.", "->", "::", r.language.selector}, before) {
		return r.member(r.word(token-2), user, names)
	}
	for scope := user; scope >= 0; scope = r.parents[scope] {
		d := &r.Decls[scope]
		byBareName := r.language.implicitSelf || d.Kind != record.Type || d.Syntax == r.language.namespace
		if own := names.owned[d.Name]; own != nil && byBareName && r.parents[own[0]] == scope {
			return own
		}
		if own := names.owned[d.Owner]; own != nil && r.language.implicitSelf {
			return own
		}
	}
	if names.free != nil {
		return names.free
	}
	return names.imports
}

// member resolves a name that follows a receiver and a dot.
func (r *resolver) member(receiver string, user int, names *namesakes) []int {
	if own := names.owned[receiver]; own != nil {
		return own
	}
	if receiver == "std" { // In C++, these names come from the included headers.
		return names.imports
	}
	if outer := r.named[receiver]; outer != nil && outer.imports != nil {
		return nil
	}
	for scope := user; scope >= 0; scope = r.parents[scope] {
		if own := names.owned[r.Decls[scope].Owner]; own != nil && r.reaches(receiver, own[0]) {
			return own
		}
	}
	if receiver == "exports" {
		return names.free
	}
	if len(names.members) == 0 || len(names.members) >= maxNamesakes || !r.reaches(receiver, names.members[0]) {
		return nil
	}
	return names.members
}

// reaches reports whether a member is likely to be the receiver's. Through an
// unknown receiver only methods count, since any object may have a field "name".
func (r *resolver) reaches(receiver string, member int) bool {
	if slices.Contains([]string{"this", "self", "cls", "Self", "static", "$this", "super"}, receiver) {
		return !r.isLocal(member)
	}
	return r.Decls[member].Kind == record.Function
}

func (r *resolver) word(token int) string {
	if token < 0 {
		return ""
	}
	return r.Tokens[token].Text(r.Text)
}

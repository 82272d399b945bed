package links

import "irisd/stages/xrefs"

// version is part of a stored graph's head. Raise it when the same files would get other links or ranks.
const version = "4." + xrefs.Version

// A language says where one language finds modules and names. Any function may be nil.
// Each must learn of other files only through the resolver, which notes what it is
// asked, or an update would miss the files that it has to resolve again.
type language struct {
	// share returns where other files find a symbol without naming its file: a space,
	// such as a package, and the owner there. An empty space shares nothing.
	// It may look at nothing but the file.
	share func(s symbol) (space, owner string)
	// module returns what an import path leads to, from a namespace.
	module func(r *resolver, from symbol, path string) value
	// elsewhere returns a member of a namespace or a type that is not written inside
	// it, such as a name in another file of the package, or a submodule.
	elsewhere func(r *resolver, owner symbol, name string) value
	// inSpace returns a member of a space. Without it, that is what is shared there with no owner.
	inSpace func(r *resolver, space value, name string) value
	// global returns a name that no scope of the file has.
	global func(r *resolver, from symbol, name string) value
	// outsideMethod returns what calling a method gives that the snapshot does not declare,
	// such as one of a list. The reader may have described that in the Call's With.
	outsideMethod func(r *resolver, receiver value, name string, described value) value
	// extension returns a member that the receiver's type lacks, and that a scope adds to it.
	extension func(r *resolver, from symbol, receiver value, name string) value
	// sees reports whether a file can use what another one shares.
	sees func(r *resolver, user, declarer *file) bool

	// implicitSelf says that the members of a type reach each other by their bare names.
	implicitSelf bool
	// closedNamespaces says that the names around a namespace are not in scope inside it.
	closedNamespaces bool
	// bracketGenerics says that brackets after a type hold type arguments, and no index.
	bracketGenerics bool
	// overloadsShareBody says that the functions of one name in one scope are signatures of one function.
	overloadsShareBody bool
	// guessAmong, if set, has a method of an unknown receiver guessed, among the
	// languages that have the same text here.
	guessAmong string
}

var languages = map[string]*language{}

// register is called in the declaration of a variable, in the file of the language.
func register(l *language, names ...string) struct{} { //nolint:unparam // the result is what lets a variable's declaration call it
	for _, name := range names {
		languages[name] = l
	}
	return struct{}{}
}

// Links reports whether the files of a language are linked.
func Links(language string) bool { return languages[language] != nil && xrefs.Reads(language) }

// unlinked is the language of the other files. An import may still lead to one.
var unlinked = &language{}

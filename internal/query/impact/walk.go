package impact

// This file walks the references backwards from the targets, one distance at a time.

import (
	"context"
	"maps"
	"math"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/internal/source/role"
)

// quickFiles is how many files a walk reads unless it is given a depth. It reads
// all that use a target itself, however many they are.
const quickFiles = 1000

// A node is a declaration that a change reaches, with its way to the target.
type node struct {
	Step
	next *node // nil in a target
	// guess says that its users may not reach the target. It is the method of an
	// interface or of a base class, which has other implementations, or a guess
	// leads on from it.
	guess bool
}

// A frontier holds the nodes that were reached last, by file and by name.
type frontier map[string]map[string]*node

type walk struct {
	*scope
	changed changedFiles
	// declarations are those of the targets, in the first few of their files.
	declarations []*record.Decl
	reached      map[match]*node
	dependants   map[string]*dependant
	// stoppedAt is the last distance that was followed, if there is more beyond it.
	stoppedAt int
	// topLevel holds the first use outside any declaration in each file of the targets.
	topLevel map[string]*node
	// cut lists, for each limit, the files that it kept from being examined.
	cut map[limit][]string
	// typeOutlines counts the outlines that were read to find subtypes.
	typeOutlines int
}

func newWalk(s *scope, changed changedFiles) *walk {
	return &walk{
		scope: s, changed: changed,
		reached:    map[match]*node{},
		dependants: map[string]*dependant{},
		topLevel:   map[string]*node{},
		cut:        map[limit][]string{},
	}
}

func (w *walk) run(ctx context.Context, depth int) error {
	current, err := w.start(ctx)
	if err != nil {
		return err
	}
	for distance := 1; ; distance++ {
		isTooFar := depth > 0 && distance > depth
		mustBeQuick := depth == 0 && distance > 1
		enough := math.MaxInt
		if isTooFar || mustBeQuick {
			enough = quickFiles + 1
		}
		users := w.usersOf(current, enough)
		if len(users) == 0 && distance > 1 {
			return nil
		}
		isTooSlow := mustBeQuick && len(w.references)+w.countUnread(users) > quickFiles
		if isTooFar || isTooSlow {
			w.stoppedAt = distance - 1
			return nil
		}
		if err := w.readReferences(users); err != nil {
			return err
		}
		next := frontier{}
		for _, user := range users {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := w.visit(ctx, user, distance, current, next); err != nil {
				return err
			}
		}
		if distance == 1 {
			w.addImporters()
			if err := w.addOverriders(users); err != nil {
				return err
			}
		}
		current = next
	}
}

// start returns the targets, with whatever stands for them in their own files
// and in others.
func (w *walk) start(ctx context.Context) (frontier, error) {
	if err := w.readDeclarations(); err != nil {
		return nil, err
	}
	first := frontier{}
	for _, file := range slices.Sorted(maps.Keys(w.changed)) {
		first[file] = map[string]*node{}
		for _, name := range w.changed[file] {
			w.reach(first, &node{Step: Step{Path: file, Name: name}})
		}
		if w.changed[file] == nil {
			continue
		}
		if err := w.spreadWithin(ctx, file, first); err != nil {
			return nil, err
		}
	}
	if err := w.addStandIns(first); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(first)) {
		if err := w.addUsersBesideStandIns(ctx, file, first); err != nil {
			return nil, err
		}
	}
	return first, nil
}

// addUsersBesideStandIns adds what uses a stand-in in the file that declares it, as
// a base class calls the method that a target overrides.
func (w *walk) addUsersBesideStandIns(ctx context.Context, file string, first frontier) error {
	if w.isWhole(file) {
		return nil
	}
	if w.changed.has(file) {
		return w.spreadWithin(ctx, file, first)
	}
	references, err := w.referencesOf(file)
	for _, r := range references {
		used := first[file][r.Name]
		if r.File == file && used != nil && r.From != r.Name && r.Line != used.Line {
			w.note(&node{Step: Step{Path: file, Name: r.From, Line: r.Line}, next: used}, 1, r.Guess || used.guess)
		}
	}
	return err
}

func (w *walk) readDeclarations() error {
	files := slices.Sorted(maps.Keys(w.changed))
	files = slices.DeleteFunc(files, func(file string) bool { return len(w.changed) > 1 && role.Of(file) == role.Test })
	count := min(len(files), mostDeclaringFiles)
	w.cut[declarationsLimit] = files[count:]
	for _, file := range files[:count] {
		outline, err := w.outline(file)
		if err != nil {
			return err
		}
		for i := range outline.Decls {
			d := &outline.Decls[i]
			if w.isTarget(file, d.FullName()) {
				w.declarations = append(w.declarations, d)
			}
		}
	}
	return nil
}

// reach adds a node to a frontier, and reports whether it is new. A sure way
// to a declaration replaces a guess.
func (w *walk) reach(f frontier, n *node) bool {
	key := match{n.Path, n.Name}
	if n.Name == "" {
		if w.changed.has(n.Path) && improves(n, w.topLevel[n.Path]) {
			w.topLevel[n.Path] = n
		}
		return false
	}
	if !improves(n, w.reached[key]) || n.guess && w.isTarget(n.Path, n.Name) {
		return false
	}
	w.reached[key] = n
	if f[n.Path] == nil {
		f[n.Path] = map[string]*node{}
	}
	f[n.Path][n.Name] = n
	return true
}

func improves(n, known *node) bool { return known == nil || known.guess && !n.guess }

// isTarget reports whether the targets name a declaration, its type or all of its file.
func (w *walk) isTarget(file, name string) bool {
	names := w.changed[file]
	isMember := slices.Contains(names, record.OwnerOf(name)) && !w.listsMembers(file, record.OwnerOf(name))
	return w.isWhole(file) || isMember || slices.Contains(names, name)
}

// isWhole reports whether all of a file is a target.
func (w *walk) isWhole(file string) bool { return w.changed.has(file) && w.changed[file] == nil }

func (w *walk) hasWholeFile() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.changed)), w.isWhole)
}

// usersOf lists the files that use some name of a frontier's files, by path. It may
// leave out the rest once it has enough.
func (w *walk) usersOf(f frontier, enough int) []string {
	users := map[string]bool{}
	for file := range f {
		if len(users) >= enough {
			break
		}
		for _, link := range w.graph.To(file) {
			if link.Kinds != links.Import && w.holds(link.From) && !w.isWhole(link.From) {
				users[link.From] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(users))
}

func (w *walk) countUnread(files []string) int {
	unread := 0
	for _, file := range files {
		if _, isRead := w.references[file]; !isRead {
			unread++
		}
	}
	return unread
}

// nodeOf returns the node of a declaration in a frontier, or nil.
func (w *walk) nodeOf(f frontier, file, name string) *node {
	nodes, ok := f[file]
	if !ok {
		return nil
	}
	if n := nodes[name]; n != nil {
		return n
	}
	owner := nodes[record.OwnerOf(name)]
	if w.isWhole(file) || owner != nil && owner.next == nil && !w.listsMembers(file, owner.Name) {
		return &node{Step: Step{Path: file, Name: name}}
	}
	return nil
}

// find returns the node of a frontier that a reference leads to, or nil.
func (w *walk) find(f frontier, r *links.Reference) *node {
	if n := w.nodeOf(f, r.File, r.Name); n != nil {
		// A method names its own type, but does not depend on all that the type holds.
		if n.next != nil && record.OwnerOf(r.From) == r.Name {
			return nil
		}
		return n
	}
	if !r.Call {
		return nil
	}
	return constructorIn(f[r.File], record.MemberOf(r.Name))
}

// constructorIn returns the node of a type's constructor, or nil.
func constructorIn(nodes map[string]*node, typeName string) *node {
	if len(nodes) == 0 {
		return nil
	}
	for _, constructor := range record.Constructors {
		if n := nodes[typeName+"."+constructor]; n != nil {
			return n
		}
	}
	return nodes[typeName+"."+typeName]
}

// follow returns the node of the declaration that reaches a frontier by a reference
// in a file, or nil.
func (w *walk) follow(f frontier, file string, r *links.Reference) (*node, error) {
	used := w.find(f, r)
	if used == nil {
		return w.inheritedConstructor(f, file, r)
	}
	return &node{Step: Step{Path: file, Name: r.From, Line: r.Line}, next: used, guess: r.Guess || used.guess}, nil
}

// listsMembers reports whether the targets name some members of a type, which
// then does not stand for the others.
func (w *walk) listsMembers(file, owner string) bool {
	return slices.ContainsFunc(w.changed[file], func(name string) bool { return record.OwnerOf(name) == owner })
}

// visit notes what a file uses of the current frontier, and adds the declarations
// that do so to the next. A guess is built on only in a file of the targets, which
// is not listed itself.
func (w *walk) visit(ctx context.Context, file string, distance int, current, next frontier) error {
	references, err := w.referencesOf(file)
	if err != nil {
		return err
	}
	for i := range references {
		r := &references[i]
		if r.File == file || current[r.File] == nil {
			continue
		}
		n, err := w.follow(current, file, r)
		if err != nil {
			return err
		}
		if n == nil {
			continue
		}
		w.note(n, distance, n.guess)
		if !n.guess || w.changed.has(file) {
			w.reach(next, n)
		}
	}
	return w.spreadWithin(ctx, file, next)
}

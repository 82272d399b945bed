package links

// This file tells which lookups an edit can affect.

import (
	"cmp"
	"path"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

// An edit is a change to one path. Either version is loaded, or nil if it has no such file.
type edit struct{ before, after *file }

// changes gather the lookups whose answers some edits change.
type changes struct {
	stale lookupSet
	// These count the files that each space and each folder has gained.
	spaces  map[digest]int
	folders map[string]int
}

func newChanges() *changes { return &changes{spaces: map[digest]int{}, folders: map[string]int{}} }

func (c *changes) add(e edit) {
	e.markNames(&c.stale)
	e.markPath(&c.stale)
	for f, sign := range e.signedVersions {
		for _, space := range f.state().spaces {
			gain(c.spaces, space, sign)
		}
		for folder := range record.Upward(f.folder()) {
			gain(c.folders, folder, sign)
		}
	}
}

// gain keeps no count of zero, which is what most edits leave.
func gain[K comparable](gained map[K]int, key K, files int) {
	gained[key] += files
	if gained[key] == 0 {
		delete(gained, key)
	}
}

// finish marks the spaces and the folders that have come or gone, and returns all that is marked.
func (c *changes) finish(now *listing) *lookupSet {
	for space, gained := range c.spaces {
		if hasComeOrGone(len(now.membershipsOf(space)), gained) {
			c.stale.add(spaceLookup(space))
		}
	}
	for folder, gained := range c.folders {
		if hasComeOrGone(now.filesBelow(folder), gained) {
			c.stale.add(lookupOf(amongFolders, folder))
		}
	}
	return &c.stale
}

// markPath marks the lookups of a path that has come or gone, or whose text may be a manifest's.
func (e edit) markPath(stale *lookupSet) {
	if e.before != nil && e.after != nil && e.before.isLinked() && e.after.isLinked() {
		return
	}
	filePath := cmp.Or(e.before, e.after).Path
	stale.add(lookupOf(amongPaths, filePath))
	stale.add(lookupOf(amongBaseNames, path.Base(filePath)))
}

// signedVersions yields the old version with -1, and the new one with 1.
func (e edit) signedVersions(yield func(*file, int) bool) {
	if (e.before == nil || yield(e.before, -1)) && e.after != nil {
		yield(e.after, 1)
	}
}

// hasComeOrGone is given the files that something has now, and how many it has gained.
func hasComeOrGone(now, gained int) bool { return (now == 0) != (now-gained == 0) }

// markNames marks the lookups that find other symbols than before.
func (e edit) markNames(stale *lookupSet) {
	// The digests of an unchanged name cancel each other.
	balance := map[lookup]digest{}
	for f := range e.signedVersions {
		for l, signature := range f.signatures() {
			balance[l] ^= signature
		}
	}
	for l, difference := range balance {
		if difference != 0 {
			stale.add(l)
		}
	}
}

// signatures returns, for each lookup that finds symbols of the file, a digest of all that it can learn from them.
func (f *file) signatures() map[lookup]digest {
	identities := symbolIdentities(f.refs)
	exprs := make([]digest, len(f.refs.Exprs))
	for id, e := range f.refs.Exprs {
		exprs[id] = digestOf(e.Name).and(digest(e.Op)).and(exprs[e.Of]).and(exprs[e.With]).and(identities[e.Scope])
		exprs[id] = exprs[id].and(digest(e.Usage.As)).and(digest(e.Usage.Count))
	}
	whole := digestOf(f.Language).with(f.refs.Package).with(f.refs.Condition)
	signatures := map[lookup]digest{}
	add := func(l lookup, signature digest) { signatures[l] = signatures[l].and(signature) }
	for _, s := range f.symbols {
		info := s.info()
		signature := whole.and(identities[s.id]).and(exprs[info.Type]).and(digest(info.Arity.Min)).and(digest(info.Arity.Max))
		for _, base := range info.Bases {
			signature = signature.and(exprs[base])
		}
		add(lookupIn(f.pathDigest, info.Name), signature)
		for spaceName, owner := range s.shares {
			add(lookupOf(spaceName, info.Name), signature.with(owner))
		}
	}
	return signatures
}

// symbolIdentities returns for each symbol a digest that stays the same when others come and go.
func symbolIdentities(refs *xrefs.File) []digest {
	identities := make([]digest, len(refs.Symbols))
	namesakes := map[digest]digest{}
	for id, s := range refs.Symbols {
		identity := identities[s.Parent].with(s.Name).with(s.Owner).and(digest(s.Kind))
		for _, flag := range []bool{s.Detached, s.Private, s.Local, s.Forward} {
			identity = identity.and(1)
			if flag {
				identity = identity.and(2)
			}
		}
		namesakes[identity]++
		identities[id] = identity.and(namesakes[identity])
	}
	return identities
}

package links

// This file makes the tables that follow from all the links together.

import (
	"cmp"
	"slices"

	"irisd/internal/record/varint"
	"irisd/internal/source/role"
)

// An edge is a link between two files of a listing.
type edge struct {
	from, to uint32
	packedLink
}

// usersPrefix begins the keys of a file's users. No path has a NUL.
func usersPrefix(path string) string { return path + "\x00" }

// derive makes the users and the ranks from the links.
func (t *tables) derive(files *listing) {
	edges, isProduct := t.edges(files)
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.from, b.from)) })
	users := t.pager.newTable()
	for _, e := range edges {
		key := usersPrefix(files.entries[e.to].Path) + files.entries[e.from].Path
		users.add(row{key, encodeNumber(uint32(e.packedLink))})
	}
	t.users = users.finish()

	ranks := t.pager.newTable()
	for number, rank := range rankFiles(edges, isProduct) {
		if isProduct[number] {
			ranks.add(row{files.entries[number].Path, encodeRank(rank)})
		}
	}
	t.ranks = ranks.finish()
}

// edges returns all the links, and says of each file whether it is linked code of the product.
func (t *tables) edges(files *listing) (edges []edge, isProduct []bool) {
	// Counting them first spares the copies of a growing list, which is the largest of an update.
	count := 0
	t.Linked = 0
	for _, encoded := range t.links.all {
		r := varint.Reader[string]{Rest: encoded}
		count += int(r.Number())
		t.Linked++
	}
	edges = make([]edge, 0, count)
	isProduct = make([]bool, len(files.entries))
	for path, encoded := range t.links.all {
		from, _ := files.find(path)
		isProduct[from] = role.Of(path) == role.Source
		links, _ := decodeLinks(path, encoded)
		for _, link := range links {
			if to, found := files.find(link.To); found {
				edges = append(edges, edge{uint32(from), uint32(to), link.packed()})
			}
		}
	}
	return edges, isProduct
}

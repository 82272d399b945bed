package outbound

import (
	"slices"

	"irisd/store"
)

// Served says which roots a server answers about. One database may hold many
// more, and the server must behave as if it did not.
type Served struct {
	// Paths are the paths and URLs that the server was started for.
	Paths []string
	// All serves every root in the database as well.
	All bool
}

// Has reports whether a root is served.
func (s Served) Has(root string) bool { return s.All || slices.Contains(s.Paths, root) }

// Roots returns the roots that are served and have a scan, sorted.
func (s Served) Roots(db *store.DB) ([]string, error) {
	roots, err := db.Roots()
	return slices.DeleteFunc(roots, func(root string) bool { return !s.Has(root) }), err
}

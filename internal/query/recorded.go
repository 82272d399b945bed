package query

import (
	"irisd/internal/record"
	"irisd/store"
)

// InScan returns the place of a relative path in a scan. Unlike Locate, it
// never consults the disk, so the path may come from anyone.
func InScan(db *store.DB, scan *record.Scan, path string) *Place {
	return &Place{db: db, Scan: scan, Path: path}
}

package query

import (
	"path/filepath"

	"irisd/internal/record"
	"irisd/store"
)

// InScan returns the place of a relative path in a scan. Unlike Locate, it
// never consults the disk, so the path may come from anyone.
func InScan(db *store.DB, scan *record.Scan, path string) *Place {
	return &Place{db: db, Scan: scan, Path: path}
}

// Whole returns the place of all that a scan covers.
func Whole(db *store.DB, scan *record.Scan) *Place {
	if scan.SingleFile {
		return InScan(db, scan, filepath.Base(scan.Root))
	}
	return InScan(db, scan, "")
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"irisd/internal/query"
	"irisd/internal/walk"
	"irisd/store"
)

func (a *app) databasePath() (string, error) {
	if a.dbFlag != "" {
		return a.dbFlag, nil
	}
	folder := a.dataFolder()
	if folder == "" {
		return "", errors.New("there is no data folder for the database, since HOME is not set; name a file with --db or IRISD_DB")
	}
	return filepath.Join(folder, "irisd.db"), nil
}

// openExisting opens the database for a command that only reads.
func (a *app) openExisting() (*store.DB, error) {
	path, err := a.databasePath()
	if err != nil {
		return nil, err
	}
	db, err := store.OpenExisting(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database at %s; run irisd scan first, or name another with --db", path)
	}
	return db, err
}

// openForScan opens the database, and creates it if need be. A dry run instead
// makes do with an empty one, which discard removes.
func (a *app) openForScan(dryRun bool) (db *store.DB, discard func(), err error) {
	path, err := a.databasePath()
	if err != nil {
		return nil, nil, err
	}
	discard = func() {}
	if _, err := os.Stat(path); dryRun && errors.Is(err, fs.ErrNotExist) {
		folder, err := os.MkdirTemp("", "irisd-")
		if err != nil {
			return nil, nil, err
		}
		path, discard = filepath.Join(folder, "empty.db"), func() { os.RemoveAll(folder) }
	}
	if db, err = store.Open(path); err != nil {
		discard()
	}
	return db, discard, err
}

// locate finds the optional path in args, by default the current folder.
func (a *app) locate(args []string) (*query.Place, error) {
	db, err := a.openExisting()
	if err != nil {
		return nil, err
	}
	if len(args) > 0 {
		return query.Locate(db, walk.RootOf(args[0]))
	}
	place, err := query.Locate(db, ".")
	if missing, ok := errors.AsType[*query.NotScanned](err); ok && len(missing.Roots) == 1 {
		return query.Locate(db, missing.Roots[0]) // nothing else can be meant
	}
	return place, err
}

// Package show describes one file or folder of a scan.
package show

import (
	"errors"

	"irisd/internal/query"
)

// ErrFolder is File's error for a place that is a folder.
var ErrFolder = errors.New("it is a folder")

// An Answer has either a File or a Folder.
type Answer struct {
	File   *LinkedFile
	Folder *Folder
}

// At describes the file or the folder at a place.
func At(place *query.Place, limits Limits) (Answer, error) {
	levels, err := readLevels(place, limits)
	if err != nil {
		return Answer{}, err
	}
	if place.IsFile(levels.Entries) {
		file, err := place.File(&levels.Entries[0])
		if err != nil {
			return Answer{}, err
		}
		linked, err := WithLinks(place, file, "")
		return Answer{File: linked}, err
	}
	folder, err := describeFolder(place, levels, limits)
	return Answer{Folder: folder}, err
}

// File returns the file at a place, without its links.
func File(place *query.Place) (*query.File, error) {
	entries, err := place.Entries()
	if err != nil {
		return nil, err
	}
	if !place.IsFile(entries) {
		return nil, ErrFolder
	}
	return place.File(&entries[0])
}

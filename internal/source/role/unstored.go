package role

// This file tells the text files whose content is not stored.

import (
	"path"
	"strings"
)

// IsData reports whether a file is a lock file, data or a log, which people do
// not write by hand.
func IsData(file string) bool {
	name := strings.ToLower(path.Base(file))
	return isListed(dataNames, name) || isListed(dataExtensions, path.Ext(name))
}

const (
	dataNames      = " package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json package.resolved "
	dataExtensions = " .lock .lockfile .log .csv .tsv .jsonl .ndjson .geojson .svg .map .snap .har .dat "
)

func isListed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

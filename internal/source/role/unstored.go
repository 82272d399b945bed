package role

// This file tells the text files whose content is not stored.

import (
	"path"
	"strings"
)

// HoldsCredentials reports whether a file exists to hold keys or passwords.
// Such a file is never read.
func HoldsCredentials(file string) bool {
	name := strings.ToLower(path.Base(file))
	return name == ".env" || strings.HasPrefix(name, ".env.") || isListed(credentialNames, name) || isListed(credentialExtensions, path.Ext(name))
}

// IsData reports whether a file is a lock file, data or a log, which people do
// not write by hand.
func IsData(file string) bool {
	name := strings.ToLower(path.Base(file))
	return isListed(dataNames, name) || isListed(dataExtensions, path.Ext(name))
}

const (
	credentialNames      = " .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials id_rsa id_dsa id_ecdsa id_ed25519 "
	credentialExtensions = " .env .pem .key .p12 .pfx .jks "

	dataNames      = " package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json package.resolved "
	dataExtensions = " .lock .lockfile .log .csv .tsv .jsonl .ndjson .geojson .svg .map .snap .har .dat "
)

func isListed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

package search

// This file keeps documents and settings from crowding code out of the results.

import (
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/stages/outline"
)

// A genre is what a file is written as, whichever folder it is in. The index stores these numbers.
type genre uint8

const (
	codeGenre      genre = iota
	plainCodeGenre       // the product's code in a language that is not outlined
	textGenre
	changelogGenre
)

func genreOf(e *record.Entry, part role.Role) genre {
	switch {
	case outline.TraitsOf(e.Language).Class == outline.Code:
		return codeGenre
	case part == role.Source && IsCode(e.Path, e.Language):
		return plainCodeGenre
	case role.IsChangelog(e.Path):
		return changelogGenre
	}
	return textGenre
}

// IsCode tells program text from documents, settings, data and text of no known kind.
func IsCode(path, language string) bool {
	if outline.TraitsOf(language).Class == outline.Code {
		return true
	}
	return language != outline.PlainText.Name() && role.IsCode(path)
}

// A population is the files against which one is measured. Outlined code is measured
// against itself alone, so that no amount of documents changes its order.
type population int

const (
	codeFiles population = iota
	allFiles
	populations
)

func (g genre) population() population {
	if g == codeGenre {
		return codeFiles
	}
	return allFiles
}

// What is left of a file's score, unless the query asks for its role.
const (
	plainCodeShare = 0.8
	testShare      = 0.65 // also of an example or a benchmark
	settingsShare  = 0.9  // also of a schema
	textShare      = 0.45
	changelogShare = 0.15 // It has the words of every change that was ever made.
	// partialShare applies on top of these to a file that is not code, and lacks a word of the query.
	partialShare = 0.5
	// weakShare applies last, to a file other than outlined code that has less than
	// weakBelow of the best score.
	weakShare, weakBelow = 0.5, 0.55
)

// priorOf returns the share of its score that a file keeps.
func (q *query) priorOf(file fileStats, hasEveryWord bool) float64 {
	share := q.shareOf(file)
	if q.report != nil && !file.isProduct() {
		return share * asideShare
	}
	if file.genre >= textGenre && !hasEveryWord {
		return share * partialShare
	}
	return share
}

func (q *query) shareOf(file fileStats) float64 {
	isNamed := file.role != role.Source && slices.Contains(q.roles, file.role)
	isTest := file.role == role.Test || file.role == role.Example
	switch {
	case file.genre == codeGenre && isTest && !isNamed:
		return testShare
	case file.genre == codeGenre, file.genre == changelogGenre && q.namesChangelog:
		return 1
	case file.genre == plainCodeGenre:
		return plainCodeShare
	case file.genre == changelogGenre:
		return changelogShare
	case isNamed && !isTest:
		return 1
	case file.role == role.Settings, file.role == role.Source:
		return settingsShare
	}
	return textShare
}

// demoteWeakText lets code pass the other files that are far from the best hit. None
// falls out of those that were read, so a longer list still begins with a shorter one.
func demoteWeakText(hits []Hit, candidates []candidate) {
	floor := 0.0
	if len(candidates) >= rerankDepth {
		floor = candidates[rerankDepth-1].score
	}
	best := 0.0
	for _, hit := range hits {
		best = max(best, hit.Score)
	}
	for i := range min(len(hits), rerankDepth) {
		if candidates[i].population != codeFiles && hits[i].Score < weakBelow*best {
			hits[i].Score = rounded(max(floor, weakShare*hits[i].Score))
		}
	}
}

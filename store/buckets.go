package store

import (
	"slices"

	"irisd/internal/record"
	"irisd/migrations"
)

// A bucket is the name of a bbolt bucket. doc.go says what each holds.
type bucket string

const (
	header      bucket = migrations.Bucket
	sources     bucket = "sources"
	outlines    bucket = "outlines"
	results     bucket = "results"
	answers     bucket = "answers"
	folders     bucket = "folders"
	scans       bucket = "scans"
	receipts    bucket = "receipts"
	jobs        bucket = "jobs"
	requests    bucket = "requests"
	blobs       bucket = "blobs"
	subjects    bucket = "subjects"
	spend       bucket = "spend"
	absences    bucket = "absences"
	indices     bucket = "indices"
	xrefs       bucket = "xrefs"
	links       bucket = "links"
	statDigests bucket = "witnesses"
	failures    bucket = "failures"
	digests     bucket = "digests"
)

// keySizes has every bucket but the header, with the sizes of its keys.
var keySizes = map[bucket][]int{
	sources: {32}, outlines: {48}, results: {48}, answers: {16}, folders: {16}, scans: {24}, receipts: {24},
	jobs: {32}, trees: {16}, views: {16}, requests: {16}, blobs: {16}, subjects: {24}, indices: {17, 33, 37},
	statDigests: {20}, spend: {10}, absences: {16}, xrefs: {49}, links: {18, 34}, failures: {22}, digests: {12},
}

// longestKey is the largest of those sizes.
const longestKey = 49

// accepts reports whether a key and its value are a sound record of the bucket.
func (name bucket) accepts(key []byte, v value) bool {
	return slices.Contains(keySizes[name], len(key)) && v.isSound(key)
}

func plainKey(key record.Key) []byte    { return key[:] }
func fileKey(key record.FileKey) []byte { return slices.Concat(key.Hash[:], key.Recipe[:]) }
func digestOf(parts ...string) []byte   { return plainKey(record.KeyOf(parts...)) }

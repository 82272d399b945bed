package wording

import (
	"cmp"
	"slices"

	"irisd/internal/record"
)

// Folder words what a folder is for, from what its children are for.
func Folder(_ string, children []record.Child) string {
	return slices.MaxFunc(children, func(a, b record.Child) int { return cmp.Compare(a.Files, b.Files) }).Intent
}

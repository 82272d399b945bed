package documents

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// describeImage words a Dockerfile by its stages, and the images that they start from.
func describeImage(f *outline.File) record.Answer {
	answer := describeSchema(f)
	stages := slices.DeleteFunc(members(f, nil), func(d *record.Decl) bool { return d.Syntax != "stage" })
	if len(stages) == 0 {
		return answer
	}
	var bases []string
	known := map[string]bool{}
	for _, stage := range stages {
		base := baseImage(stage)
		if !known[base] {
			bases = append(bases, base)
		}
		known[base] = true
		known[stage.Name] = true
	}
	built := "Image built from " + series(bases, inLabel)
	if len(stages) > 1 {
		built += " in " + spell(len(stages)) + " stages"
	}
	answer.Intent = cmp.Or(opening(f), built+".")
	return answer
}

// baseImage returns what follows a stage's FROM and its options, without a digest.
func baseImage(stage *record.Decl) string {
	for _, word := range strings.Fields(stage.Signature) {
		if !strings.EqualFold(word, "FROM") && !strings.HasPrefix(word, "--") && word != `\` {
			image, _, _ := strings.Cut(word, "@")
			return image
		}
	}
	return stage.Name
}

func spell(n int) string {
	if small := strings.Fields("no one two three four five six seven eight nine"); n < len(small) {
		return small[n]
	}
	return strconv.Itoa(n)
}

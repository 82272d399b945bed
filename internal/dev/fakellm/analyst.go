package fakellm

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
)

// A File is one question of a packed request.
type File struct {
	Number int
	Path   string
	// View is all that follows the heading, and IDs the numbers in it.
	View string
	IDs  []int
}

// Files splits the user message of one of irisd's requests.
func (c Call) Files() []File {
	var files []File
	for section := range strings.SplitSeq("\n"+strings.TrimSuffix(c.User, "\n"), "\n# file ") {
		heading, view, _ := strings.Cut(section, "\n")
		number, rest, ok := strings.Cut(heading, ": ")
		if !ok {
			continue
		}
		f := File{Path: rest[:max(0, strings.LastIndex(rest, " ("))], View: view}
		f.Number, _ = strconv.Atoi(number)
		for line := range strings.Lines(view) {
			word, _, _ := strings.Cut(line, " ")
			if id, err := strconv.Atoi(word); err == nil {
				f.IDs = append(f.IDs, id)
			}
		}
		files = append(files, f)
	}
	return files
}

// inferSchemaName recognises irisd's schemas by their properties, whether they were
// sent as such or at the end of the system prompt.
func inferSchemaName(c Call) string {
	schema := string(c.Schema)
	if schema == "" {
		_, schema, _ = strings.Cut(c.System, "JSON Schema:\n")
	}
	switch {
	case !strings.Contains(schema, `"files"`):
		return ""
	case strings.Contains(schema, `"reads"`):
		return "iris_reads"
	case strings.Contains(schema, `"blocks"`):
		return "iris_analysis"
	}
	return "iris_summary"
}

// Analyst answers irisd's questions like a sensible model that costs as much as
// possible. It asks to read everything in Stage 1, and its intent changes with any
// change in a view. The answer for a file depends only on that file's view.
func Analyst(c Call) Response { return Reply(c, c.Files()) }

// Reply is like Analyst, but answers only for the given files.
func Reply(c Call, files []File) Response {
	answers := []object{}
	for _, f := range files {
		answer := object{"file": f.Number}
		if c.SchemaName == "iris_reads" {
			reads := []object{}
			for _, id := range f.IDs {
				reads = append(reads, object{"id": id, "reason": "unclear name"})
			}
			answer["reads"] = reads
		} else {
			// The checksum is written as small numbers, since hexadecimal would be masked as a secret.
			sum := crc32.ChecksumIEEE([]byte(f.View))
			answer["intent"] = fmt.Sprintf("Keeps the rules and state of subsystem %d-%d-%d together", sum%1000, sum/1000%1000, sum/1000_000%1000)
		}
		if c.SchemaName == "iris_analysis" {
			blocks := []object{}
			for ids := range slices.Chunk(f.IDs, max(3, (len(f.IDs)+3)/4)) {
				blocks = append(blocks, object{
					"label": fmt.Sprintf("Concern Number %d", len(blocks)+1), "description": "Does one of the things that this file is there to do.", "ids": ids,
				})
			}
			answer["blocks"] = blocks
			answer["read"] = []int{}
		}
		answers = append(answers, answer)
	}
	text, _ := json.Marshal(object{"files": answers}) // plain data always marshals
	return Response{Text: string(text)}
}

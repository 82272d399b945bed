package record

// A Range is a first and a last line, counted from 1.
type Range [2]int

// A Result is what is known about one file's content.
type Result struct {
	Intent   string   `json:"file_intent"`
	Blocks   []Block  `json:"responsibilities"`
	Metadata Metadata `json:"metadata"`
	// Trail is kept for irisd's own use, and left out of exports.
	Trail Trail `json:"trail,omitzero"`
}

// A Trail records how a model came to a result. Declarations go by their names
// without owners.
type Trail struct {
	// Stage 1 was offered the declarations in Chosen and Declined.
	Chosen   []string `json:"chosen,omitempty"`
	Declined []string `json:"declined,omitempty"`
	// Missed lists those that Stage 2 asked to read and Stage 1 was not offered.
	Missed []string `json:"missed,omitempty"`
	// Requests lists the questions of both stages whose answers were used, in
	// order. They may have been asked about another file that looked the same.
	Requests []Asked `json:"requests,omitempty"`
}

// A Block is one responsibility of a file.
type Block struct {
	ID          string   `json:"id"`
	Label       string   `json:"label"`
	Description string   `json:"description"`
	Elements    Elements `json:"elements"`
	Ranges      []Range  `json:"ranges"`
}

// Elements names a block's declarations and the imports that they use.
type Elements struct {
	Functions []string `json:"functions"`
	State     []string `json:"state"`
	Imports   []string `json:"imports"`
	Types     []string `json:"types"`
	Constants []string `json:"constants"`
}

// LocalAnalyst names the analyst that needs no model.
const LocalAnalyst = "local"

// Metadata says how a result came about.
type Metadata struct {
	// Analyst is "local", or a model as in "openai:NAME".
	Analyst   string     `json:"analyst"`
	Strategy  string     `json:"strategy,omitempty"`
	Notes     string     `json:"notes"`
	ToolReads []ToolRead `json:"tool_reads"`
	// Partial says why declarations may be missing, if any may be.
	Partial string `json:"partial,omitempty"`
	// Encoding is set for a file that was not plain UTF-8.
	Encoding string `json:"encoding,omitempty"`
}

// A ToolRead is a stretch of source that a model was shown.
type ToolRead struct {
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Reason    string `json:"reason"`
}

// An Answer is an analyst's reply to one question about one file. It speaks in
// unit numbers and holds no line, so it outlives edits that only move code. It
// is stored under the second cache key: the digest of the question.
type Answer struct {
	// Reads is the reply of Stage 1.
	Reads []Read `json:"reads,omitempty"`

	// Intent and Groups are the reply of Stage 2, and More lists the units
	// that it asked to see before it settles.
	Intent string  `json:"intent,omitempty"`
	Groups []Group `json:"blocks,omitempty"`
	More   []int   `json:"read,omitempty"`

	// Asked is irisd's own note of where the answer is from.
	Asked Asked `json:"asked,omitzero"`
}

// A Read asks for one unit's source.
type Read struct {
	Unit   int    `json:"id"`
	Reason string `json:"reason"`
}

// A Group is a block before it is grounded.
type Group struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	Units       []int  `json:"ids"`
}

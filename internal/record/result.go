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

// A Trail is the audit trail of a model's result. It lists declarations by Name.
type Trail struct {
	// Stage 1 chose to read the declarations in Chosen, and not those in Declined.
	Chosen   []string `json:"chosen,omitempty"`
	Declined []string `json:"declined,omitempty"`
	// Missed lists those that Stage 2 asked to read and Stage 1 was not offered.
	Missed []string `json:"missed,omitempty"`
	// Requests lists the questions of both stages whose answers were used, in
	// order. They may have been asked about another file that looked the same.
	Requests []QuestionRef `json:"requests,omitempty"`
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

// An Answer is an analyst's reply to one question about one file. It holds unit
// numbers and no line numbers, so it stays valid when code only moves. The
// answer cache keeps it under the digest of the question.
type Answer struct {
	// Reads is the reply of Stage 1.
	Reads []Read `json:"reads,omitempty"`

	// Intent and Groups are the reply of Stage 2, and More lists the units
	// that it asked to read before its final answer.
	Intent string  `json:"intent,omitempty"`
	Groups []Group `json:"blocks,omitempty"`
	More   []int   `json:"read,omitempty"`

	// Origin is the question that was answered. irisd sets it, not the model.
	Origin QuestionRef `json:"asked,omitzero"`
}

// A Read asks for one unit's source.
type Read struct {
	Unit   int    `json:"id"`
	Reason string `json:"reason"`
}

// A Group is a block as an analyst gives it, with units in place of names and lines.
type Group struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	Units       []int  `json:"ids"`
}

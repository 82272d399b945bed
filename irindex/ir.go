package irindex

import (
	"encoding/json"

	"github.com/google/uuid"
)

// An IR is a rendered prompt: its tree, its text, and the spans that link the
// two. Its JSON is the intermediate representation of t-prompts, with hash and
// end_line added to the source location of a quoted value.
type IR struct{ doc document }

// MarshalJSON writes the IR document.
func (ir IR) MarshalJSON() ([]byte, error) { return json.Marshal(ir.doc) }

type document struct {
	ID         uuid.UUID         `json:"ir_id"`
	Source     tree              `json:"source_prompt"`
	Chunks     []chunk           `json:"chunks"`
	ChunkIndex map[uuid.UUID]int `json:"chunk_id_to_index"`
	SourceMap  []span            `json:"source_map"`
}

type chunk struct {
	Type  string    `json:"type"`
	ID    uuid.UUID `json:"id"`
	Index int       `json:"chunk_index"`
	Text  string    `json:"text"`
}

// A span is half-open, and counts code points.
type span struct {
	Start      int       `json:"start"`
	End        int       `json:"end"`
	Key        any       `json:"key"`
	Path       []string  `json:"path"`
	Type       kind      `json:"element_type"`
	ChunkIndex int       `json:"chunk_index"`
	ChunkID    uuid.UUID `json:"chunk_id"`
	ElementID  uuid.UUID `json:"element_id"`
}

// A tree is the root prompt, a nested one or a list item.
type tree struct {
	PromptID uuid.UUID `json:"prompt_id"`
	Children []any     `json:"children"` // of the four element types below
}

// A node holds what every element has.
type node struct {
	Type     kind      `json:"type"`
	ID       uuid.UUID `json:"id"`
	ParentID uuid.UUID `json:"parent_id"`
	Key      any       `json:"key"` // an int for a static, else a string
	Index    int       `json:"index"`
	Location *location `json:"source_location"`
}

// A field holds what every element but a static has. With an empty format
// spec, the format takes the expression for the key.
type field struct {
	node
	Expression  string  `json:"expression"`
	Conversion  *string `json:"conversion"`
	FormatSpec  string  `json:"format_spec"`
	RenderHints string  `json:"render_hints"`
}

type staticElement struct {
	node
	Value string `json:"value"`
}

type valueElement struct {
	field
	Value string `json:"value"`
}

type nestedElement struct {
	field
	tree
}

type listElement struct {
	field
	Separator string `json:"separator"`
	Items     []tree `json:"children"`
}

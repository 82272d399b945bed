package irindex

// These types write the JSON of a rendered prompt.

type document struct {
	ID         string         `json:"ir_id"`
	Source     tree           `json:"source_prompt"`
	Chunks     []chunk        `json:"chunks"`
	ChunkIndex map[string]int `json:"chunk_id_to_index"`
	SourceMap  []mapping      `json:"source_map"`
}

// A chunk is the text of one message. A parsed one may be an image, and has no text.
type chunk struct {
	Type  string  `json:"type"`
	ID    string  `json:"id"`
	Index int     `json:"chunk_index"`
	Text  *string `json:"text,omitempty"`
}

// A mapping is a span as the source map holds it.
type mapping struct {
	Start     int      `json:"start"`
	End       int      `json:"end"`
	Key       any      `json:"key"`
	Path      []string `json:"path"`
	Type      Type     `json:"element_type"`
	Chunk     int      `json:"chunk_index"`
	ChunkID   string   `json:"chunk_id"`
	ElementID string   `json:"element_id"`
}

// A tree is the root prompt, a nested one or a list item.
type tree struct {
	PromptID string `json:"prompt_id"`
	Children []any  `json:"children"` // of the four element types below
}

// A node holds what every element has.
type node struct {
	Type     Type      `json:"type"`
	ID       string    `json:"id"`
	ParentID string    `json:"parent_id"`
	Key      any       `json:"key"`
	Index    int       `json:"index"`
	Location *Location `json:"source_location"`
}

// A field holds what every element but a static has. The format spec is left
// empty, since a reader then takes the expression as the key.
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

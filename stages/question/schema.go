package question

import (
	"encoding/json"
	"fmt"
)

// bounds are JSON Schema keywords, each with a comma before it.
type bounds struct{ files, blocks, ids, id string }

// Schema returns the JSON Schema of the stage's replies. It is the same for
// every request, which lets providers cache it.
func (s Stage) Schema() json.RawMessage { return s.schema(bounds{}) }

// TightSchema returns a schema for the reply to q alone. Its bounds keep a
// small model from listing numbers without end.
func (q *Question) TightSchema() json.RawMessage {
	b := bounds{files: `,"maxItems":1`}
	if n := len(q.Units); n > 0 {
		b.blocks = fmt.Sprintf(`,"maxItems":%d`, min(n, 6+n/40))
		b.ids = fmt.Sprintf(`,"maxItems":%d`, n)
		b.id = fmt.Sprintf(`,"minimum":%d,"maximum":%d`, q.Units[0], q.Units[n-1])
	}
	return q.Stage.schema(b)
}

func (s Stage) schema(b bounds) json.RawMessage {
	const some, text = `,"minItems":1`, `{"type":"string"}`
	id := `{"type":"integer"` + b.id + `}`
	file := []string{"file", `{"type":"integer"}`}
	switch s {
	case Reads:
		file = append(file, "reads", array(b.ids, object("id", id, "reason", text)))
	case Analysis:
		block := object("label", text, "description", text, "ids", array(some+b.ids, id))
		file = append(file, "intent", text, "blocks", array(some+b.blocks, block), "read", array(b.ids, id))
	default:
		file = append(file, "intent", text)
	}
	return json.RawMessage(object("files", array(some+b.files, object(file...))))
}

func array(keywords, items string) string {
	return `{"type":"array"` + keywords + `,"items":` + items + `}`
}

// object takes each property's name and then its schema. All are required.
func object(pairs ...string) string {
	var properties, required string
	for i := 0; i < len(pairs); i += 2 {
		properties += fmt.Sprintf(",%q:%s", pairs[i], pairs[i+1])
		required += fmt.Sprintf(",%q", pairs[i])
	}
	return `{"type":"object","properties":{` + properties[1:] + `},"required":[` + required[1:] + `],"additionalProperties":false}`
}

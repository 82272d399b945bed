package store

const zstdDictionaryID = 1

// zstdDictionary has the text that recurs in requests and blobs, which are too
// small to compress well alone. It is part of the format and must never change,
// even if prompts do: they would only compress less well.
const zstdDictionary = "" +
	// Schemas and answers.
	`{"type":"object","properties":{"files":{"type":"array","minItems":1,"maxItems":1,"items":{"type":"integer","minimum":1,"maximum":` +
	`{"type":"string"}},"required":["file","intent","blocks","read"],"additionalProperties":false}` +
	`{\"files\":[{\"file\":1,\"reads\":[{\"id\":1,\"reason\":\"\"},{\"id\":2,\"reason\":\"\"}]}]}` +
	`{\"files\":[{\"file\":1,\"intent\":\"\",\"blocks\":[{\"label\":\"\",\"description\":\"\",\"ids\":[1,2,3,4,5,6,7,8,9,10]},` +
	`{\"label\":\"\"}],\"read\":[]},{\"file\":2,\"intent\":\"` +
	// Requests and their headings.
	`{"id":"","scan":"","sent":"2026-01-01T00:00:00Z","model":"openai:anthropic:gemini:","server":"https://","server":"http://127.0.0.1:` +
	`/v1","stage":"iris_reads","stage":"iris_summary","stage":"iris_analysis","form":"native","batch":true,"system_key":"","schema_key":"` +
	`","answer":"","error":"","attempts":1,"usage":{"input":0,"cached_input":0,"output":0},"root":"/","files":[{"hash":"","view":"","path":""},{"hash":"` +
	"\x01\x04\x19internal/wire/question.go\x06number\x04path\x08language\x01\x00?\x00\x0f\x01\x03\x07\x00\x01\x01\x02\x00\x02\x18\x02\x00\x03\x02\x02# file 1: " +
	// Views.
	"\x11stages/summary.go\x05parts\x06intent\x06source\x05about\x07members\x04name\x05field" +
	"\x0estages/view.go\x07imports\x06import\x0cdeclarations\x02id\x09signature\x07comment\x04uses\x05reads" +
	"about: imports: source of 1:\n"

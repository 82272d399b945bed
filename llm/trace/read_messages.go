package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"irisd/llm"
)

// hidden is what an instrumentor writes for a value that it was told to hide.
const hidden = "__REDACTED__"

// A message is one message of a conversation, as a trace has it.
type message struct {
	role      string
	texts     []string
	toolCalls []toolCall
	omitted   []string // the types of the parts that are not text
}

type toolCall struct{ name, arguments string }

func (m *message) addPart(kind, text string) {
	switch {
	case kind == "reasoning" || kind == "thinking" || kind == "redacted_thinking":
	case text != "":
		m.texts = append(m.texts, text)
	case !strings.HasSuffix(kind, "text"):
		m.omitted = append(m.omitted, cmp.Or(kind, "unknown"))
	}
}

func (m *message) text() string {
	texts := slices.Clone(m.texts)
	for _, call := range m.toolCalls {
		texts = append(texts, call.name+"("+call.arguments+")")
	}
	return strings.Join(texts, "\n")
}

// flatMessages reads OpenInference's list of messages.
func flatMessages(a attributes, prefix string) (messages []message, gaps bool) {
	items, gaps := a.list(prefix)
	for _, item := range items {
		m := message{role: item["message.role"]}
		calls, _ := item.list("message.tool_calls")
		repeated := len(calls) > 0 // some instrumentors list calls among the parts too
		parts, _ := item.list("message.contents")
		for _, part := range parts {
			if part["tool_call.function.name"] == "" {
				m.addPart(part["message_content.type"], part["message_content.text"])
			} else if !repeated {
				calls = append(calls, part)
			}
		}
		if content := item["message.content"]; content != "" && !slices.Contains(m.texts, content) {
			m.texts = slices.Insert(m.texts, 0, content)
		}
		for _, call := range calls {
			m.toolCalls = append(m.toolCalls, toolCall{call["tool_call.function.name"], call["tool_call.function.arguments"]})
		}
		if name := item["message.function_call_name"]; name != "" {
			m.toolCalls = append(m.toolCalls, toolCall{name, item["message.function_call_arguments_json"]})
		}
		messages = append(messages, m)
	}
	return messages, gaps
}

// jsonMessages reads messages as a provider's request or gen_ai.* holds them: a
// list, or one alone. Each is plain text, or an object with text or a list of parts.
func jsonMessages(value gjson.Result) (messages []message) {
	for _, item := range value.Array() {
		m := message{role: item.Get("role").Str}
		parts := field(item, "parts", "content")
		if !parts.Exists() {
			parts = item
		}
		for _, part := range parts.Array() {
			m.addPart(part.Get("type").Str, cmp.Or(part.Str, field(part, "text", "content").Str))
		}
		messages = append(messages, m)
	}
	return messages
}

func (c *Call) readInput(a attributes, r request) {
	messages, gaps := flatMessages(a, "llm.input_messages")
	if gaps {
		c.warn("some messages are missing; a limit on the number of attributes may have dropped them")
	}
	if len(messages) == 0 {
		messages = slices.Concat(jsonMessages(r.get("messages", "contents", "input", "prompt")),
			jsonMessages(parse(a["gen_ai.input.messages"])))
	}
	if prompt := a["llm.prompts.0.prompt.text"]; len(messages) == 0 && prompt != "" {
		messages = []message{{texts: []string{prompt}}}
	}

	var system []string
	for _, m := range messages {
		for _, kind := range m.omitted {
			c.warn("a part of the type %.40q is left out", kind)
		}
		role := strings.ToLower(m.role)
		if len(m.toolCalls) > 0 || role == "tool" || role == "function" {
			c.warn("tool calls and their results are kept as plain text")
		}
		switch text := m.text(); {
		case text == "":
		case text == hidden:
			c.warn("the instrumentor hid the text of messages")
		case role == "system" || role == "developer":
			system = append(system, text)
		case role == "assistant" || role == "model" || role == "ai":
			c.Messages = append(c.Messages, llm.Message{Role: "assistant", Text: text})
		default:
			c.Messages = append(c.Messages, llm.Message{Role: "user", Text: text})
		}
	}
	if len(system) == 0 {
		apart := r.get("system", "instructions", "system_instruction", "systemInstruction")
		for _, m := range slices.Concat(jsonMessages(apart), jsonMessages(parse(a["gen_ai.system_instructions"]))) {
			system = append(system, m.texts...)
		}
	}
	c.System = strings.Join(system, "\n\n")
}

// readOutput sets the call's answer. The call's form must be set first, since it
// says whether a tool call is the answer.
func (c *Call) readOutput(a attributes) {
	messages, _ := flatMessages(a, "llm.output_messages")
	if len(messages) == 0 {
		messages = jsonMessages(parse(a["gen_ai.output.messages"]))
	}
	for _, m := range messages {
		if c.Form == formTool && len(m.toolCalls) > 0 {
			c.Output = m.toolCalls[0].arguments
			return
		}
		// The parts of one answer are pieces of one text. Later messages are
		// other candidates.
		c.Output = cmp.Or(c.Output, strings.Join(m.texts, ""), m.text())
	}
	if len(messages) == 0 && a["output.mime_type"] != "application/json" {
		c.Output = a[keyOutput]
	}
	if c.Output == hidden {
		c.Output = ""
	}
}

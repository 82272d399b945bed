package main

import "irisd/llm"

// apiKey returns the environment's key for a model, or "".
func (a *app) apiKey(model llm.Config) string {
	for _, variable := range llm.KeyVariables(model.Model) {
		if key := a.getenv(variable); key != "" {
			return key
		}
	}
	return ""
}

// secrets returns every key that irisd knows of, whatever its form.
func (a *app) secrets() []string {
	return []string{a.apiKey(llm.Config{Model: "openai:any"}), a.apiKey(llm.Config{Model: "anthropic:any"}), a.apiKey(llm.Config{Model: "gemini:any"}), a.getenv("IRIS_API_KEY")}
}

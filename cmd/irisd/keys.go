package main

import "irisd/llm"

// apiKey returns the environment's key for a model, or "".
func (a *app) apiKey(model string) string {
	for _, variable := range llm.KeyVariables(model) {
		if key := a.getenv(variable); key != "" {
			return key
		}
	}
	return ""
}

// secrets returns every key that irisd knows of, whatever its form.
func (a *app) secrets() []string {
	return []string{a.apiKey("openai:any"), a.apiKey("anthropic:any"), a.apiKey("gemini:any"), a.getenv("IRIS_API_KEY")}
}

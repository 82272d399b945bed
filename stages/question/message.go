package question

import "irisd/irindex"

// Message returns the user message that has each view under its heading. It
// adds no text, so a stored request can be put together again.
func Message(headings, views []*irindex.Prompt) *irindex.Prompt {
	files := make([]*irindex.Prompt, len(views))
	for i := range views {
		files[i] = irindex.New().Nest("heading", headings[i]).Nest("view", views[i])
	}
	return irindex.New().List("files", files)
}

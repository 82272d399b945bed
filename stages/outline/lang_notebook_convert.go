package outline

// This file turns a notebook's JSON into the percent format: its cells' sources,
// each under a "# %%" line, with all but code in comments. Outputs are dropped.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"irisd/internal/record"
)

type notebookJSON struct {
	Cells      []cellJSON
	Worksheets []struct{ Cells []cellJSON } // of format 3
	Metadata   struct {
		Kernel   struct{ Language string } `json:"kernelspec"`
		Language struct{ Name string }     `json:"language_info"`
	}
}

type cellJSON struct {
	Type   string `json:"cell_type"`
	Source cellSource
	// These two are of format 3.
	Input cellSource
	Level int
}

// A cellSource is written as one string, or as a list of lines.
type cellSource string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(s))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*s = cellSource(strings.Join(lines, ""))
	return err
}

var (
	kernelName    = regexp.MustCompile(`[a-z][a-z+#]{0,30}`)
	embeddedImage = regexp.MustCompile(`(;base64,)[A-Za-z0-9+/=]{100,}`)
	plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ")
)

func convertNotebook(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	var notebook notebookJSON
	if err := json.Unmarshal([]byte(text), &notebook); err != nil {
		return "", record.Skip("not a notebook's JSON, as after a merge conflict or a cut-off save; mend it, and scan again")
	}
	if notebook.Cells == nil && notebook.Worksheets == nil {
		return "", record.Skip("JSON without the cells of a notebook")
	}
	for _, sheet := range notebook.Worksheets {
		notebook.Cells = append(notebook.Cells, sheet.Cells...)
	}
	name := cmp.Or(notebook.Metadata.Kernel.Language, notebook.Metadata.Language.Name)
	name = cmp.Or(kernelName.FindString(strings.ToLower(name)), "python")
	comment := kernelNamed(name).comment

	// The first line names the kernel, since the stored text is all that later readers have.
	var out strings.Builder
	fmt.Fprintf(&out, "%s @kernel %s\n\n", comment, name)
	for _, cell := range notebook.Cells {
		cell.write(&out, comment)
	}
	return strings.TrimRight(out.String(), "\n") + "\n", nil
}

func (c *cellJSON) write(out *strings.Builder, comment string) {
	source := plainLineEnds.Replace(string(cmp.Or(c.Source, c.Input)))
	source = strings.TrimRight(source, " \t\n")
	if source == "" {
		return
	}
	marker := comment + cellMark
	switch c.Type {
	case "code":
		// A space keeps a line of the cell from passing for the start of another.
		source = strings.ReplaceAll(source+"\n", marker+"\n", marker+" \n")
		fmt.Fprintf(out, "%s\n%s\n", marker, source)
		return
	case "heading":
		source = strings.Repeat("#", min(max(c.Level, 1), 6)) + " " + source
		marker += markdownMark
	case "markdown":
		marker += markdownMark
	default:
		marker += " [raw]"
	}
	// No blank line follows, so the prose is the comment of the code below it.
	out.WriteString(marker + "\n")
	for line := range strings.Lines(embeddedImage.ReplaceAllString(source, "$1…")) {
		out.WriteString(strings.TrimSpace(comment+" "+line) + "\n")
	}
}

package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/terminal"
)

const concordanceHelp = `List every use of a name, a sequence of tokens or a regular expression, one line each: path:line, the code, and the declaration and block it is in. Unlike grep it matches whole tokens, ignores spacing, and skips comments and strings unless regex is set. Group the uses to see the patterns among many. It goes by spelling, not by type.`

// rowWidth is the room for a use and its place, in columns.
const rowWidth = 200

var groups = []string{"file", "block", "declaration", "next", "previous"}

type concordanceArguments struct {
	Query      string `json:"query" jsonschema:"One or more tokens, such as: ReadAll or err != nil"`
	Regex      bool   `json:"regex,omitempty" jsonschema:"Take query as an RE2 expression over the source, comments and strings included."`
	IgnoreCase bool   `json:"ignore_case,omitempty" jsonschema:"Match in any case."`
	Group      string `json:"group,omitempty" jsonschema:"Count the uses by file, block, declaration, next (token) or previous (token), with up to 3 examples of each."`
	inScope
	Limit  int `json:"limit,omitempty" jsonschema:"Most uses, or groups: 30 by default, 200 at most."`
	Offset int `json:"offset,omitempty" jsonschema:"Uses, or groups, to skip, to go on with an answer that was cut."`
}

func listUses(ctx context.Context, a *answer, in concordanceArguments) error {
	limit, err := bounded("limit", in.Limit, 30, 200)
	if err != nil {
		return err
	}
	lines, view, err := findUses(ctx, a, in)
	if err != nil {
		return err
	}
	if len(lines) == 0 {
		if err := a.noUses(); err != nil {
			return err
		}
		if !in.Regex {
			a.linef("A query matches whole tokens; regex=true looks inside names, comments and strings too.")
		}
		return nil
	}
	const examples = 3
	items, noun := kwic.Sections(view, examples, 0), "group"
	if in.Group == "" {
		items, noun = nil, "use"
		for _, id := range kwic.Sections(view, 0, 0)[0].Lines {
			items = append(items, kwic.Section{Lines: []int{id}})
		}
	}
	if err := checkOffset(in.Offset, len(items)); err != nil {
		return err
	}
	a.linef("%s.", terminal.Count(len(lines), "use"))
	next, hidden := in.Offset, 0
	for ; next < min(len(items), in.Offset+limit) && !a.full(); next++ {
		item := &items[next]
		if in.Group != "" {
			a.linef("\n%s: %s", text(item.Label), terminal.Count(item.Size, "use"))
		}
		for _, id := range item.Lines {
			a.use(lines, view, id)
		}
		hidden += item.Hidden
	}
	if hidden > 0 {
		a.linef("\nCut: %s in these groups. Leave out group to list them all.", terminal.Count(hidden, "use"))
	}
	a.more(noun, next, len(items))
	return nil
}

// noUses claims no more than is known, since an agent takes a name without uses
// for dead code.
func (a *answer) noUses() error {
	entries, err := a.place.Entries()
	if err != nil {
		return err
	}
	someFailed := slices.ContainsFunc(entries, func(e record.Entry) bool { return e.Failed != "" })
	switch {
	case !slices.ContainsFunc(entries, func(e record.Entry) bool { return e.HasResult() }):
		a.linef("No file here is analysed, so none was searched. For the reason, give one to file_summary.")
	case !a.isCurrent() || someFailed:
		a.linef("That scan holds no match, but the files as they are now may. Do not take the name for unused.")
	default:
		a.linef("No uses in the analysed files.")
	}
	return nil
}

func findUses(ctx context.Context, a *answer, in concordanceArguments) ([]concordance.Line, *concordance.View, error) {
	if in.Group != "" && !slices.Contains(groups, in.Group) {
		return nil, nil, fmt.Errorf("group is %q; choose one of %s, or leave it out", text(in.Group), strings.Join(groups, ", "))
	}
	q, err := kwic.Compile(record.ConcordanceQuery{Text: in.Query, Regex: in.Regex, IgnoreCase: in.IgnoreCase})
	if err != nil {
		return nil, nil, err
	}
	q.Outbound = true
	tree, err := kwic.Search(ctx, a.db, a.place, q)
	if err != nil || len(tree.Lines) == 0 {
		return nil, nil, err
	}
	kwic.MarkOutdated(tree.Lines, a.place)
	shortcuts := kwic.Shortcuts{Group: in.Group, IgnoreCase: in.IgnoreCase}
	node, err := shortcuts.Apply(tree, 0)
	if err != nil {
		return nil, nil, err
	}
	view, err := tree.View(node)
	return tree.Lines, view, err
}

// use writes one line. It is laid out alone, since alignment only costs tokens.
func (a *answer) use(lines []concordance.Line, view *concordance.View, id int) {
	row := kwic.Layout(lines, view, []kwic.Section{{Lines: []int{id}}}, rowWidth, false)[id]
	meta := func(name string) string {
		value, _ := lines[id].Meta[name].(string)
		return value
	}
	code := kwic.Plain(row.Left) + " «" + kwic.Plain(row.Keyword) + "» " + kwic.Plain(row.Right)
	// The code was masked with its whole file, which tells names from literals.
	a.linef("%s  %s  (%s; block: %s)", pathText(row.Place), fit(strings.TrimSpace(code)), text(cmp.Or(meta("declaration"), "top level")), text(cmp.Or(meta("block"), "none")))
}

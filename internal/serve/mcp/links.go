package mcp

import (
	"context"
	"strings"

	"irisd/internal/query/links"
	"irisd/internal/query/outbound"
	"irisd/internal/render/linktext"
	"irisd/internal/text/phrase"
)

const linksHelp = `Say how files fit together. For a file: the files that it uses and that use it, with the names, tests apart, and its outside dependencies. For a folder: the links between its parts and with the rest of the repository, and the cycles. Links come from imports and names in the source, so calls through an interface or by reflection are not seen.`

type linksArguments struct {
	inScope
	MaxNames int `json:"max_names,omitempty" jsonschema:"Most names on a line: 6 by default, 30 at most."`
	Limit    int `json:"limit,omitempty" jsonschema:"Most lines of each list: 25 by default, 200 at most."`
	Offset   int `json:"offset,omitempty" jsonschema:"Lines of each list to skip, to go on with an answer that was cut."`
}

func listLinks(_ context.Context, a *answer, in linksArguments) error {
	limit, err := bounded("limit", in.Limit, 25, 200)
	if err != nil {
		return err
	}
	mostNames, err := bounded("max_names", in.MaxNames, 6, 30)
	if err != nil {
		return err
	}
	found, err := links.At(a.place, a.top)
	if err != nil {
		return err
	}
	sections, err := linkSections(found, mostNames)
	if err != nil {
		return err
	}
	longest := 0
	for _, section := range sections {
		longest = max(longest, len(section.Rows))
	}
	if err := checkOffset(in.Offset, longest); err != nil {
		return err
	}
	a.linksScope()
	for _, warning := range found.Warnings(a.isCurrent()) {
		a.linef("%s.", pathText(warning))
	}
	for _, section := range sections {
		if in.Offset > 0 && in.Offset >= len(section.Rows) {
			continue
		}
		a.linef("%s", pathText(section.Heading))
		next := in.Offset
		for ; next < min(len(section.Rows), in.Offset+limit) && !a.full(); next++ {
			row := section.Rows[next]
			a.linef("  %s", strings.TrimSpace(pathText(row.Path)+"  "+pathText(row.Text)))
		}
		if next < len(section.Rows) {
			a.linef("  Cut: %s. Call again with offset=%d.", phrase.Count(len(section.Rows)-next, "more line"), next)
		}
	}
	return nil
}

func linkSections(found *links.Answer, mostNames int) ([]linktext.Section, error) {
	if !found.IsFile {
		folder, err := found.Folder()
		if err != nil {
			return nil, err
		}
		outbound.FolderLinks(folder)
		return linktext.Folder(folder, mostNames), nil
	}
	file, err := found.File()
	if err != nil {
		return nil, err
	}
	outbound.FileLinks(file)
	return linktext.File(file, mostNames), nil
}

// linksScope keeps a client from taking a file for unused, when its users are not served.
func (a *answer) linksScope() {
	if a.top != "" {
		a.linef("Links with files outside %s are not shown.", pathText(a.top))
	}
}

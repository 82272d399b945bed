package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/terminal"
)

func (a *app) showCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "show [PATH]",
		Short: "Print a file's intent and blocks, or the intents of a folder's files",
		Long:  "Show prints what the latest scan found. It reads only the database.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			place, err := a.locate(args)
			if err != nil {
				return err
			}
			return a.show(place, all)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list skipped files too, and every element of a block")
	return command
}

func (a *app) show(place *query.Place, all bool) error {
	entries, err := place.Entries()
	if err != nil {
		return err
	}
	if !place.IsFile(entries) {
		folder, err := place.Folder(entries)
		if err != nil {
			return err
		}
		if a.json {
			return a.out.JSON(folder)
		}
		a.printFolder(place.Scan, folder, all)
		return nil
	}
	for file, err := range place.Files(entries) {
		if err != nil {
			return err
		}
		if a.json {
			return a.out.JSON(file)
		}
		a.printFile(file, all)
	}
	return nil
}

func (a *app) printFile(f *query.File, all bool) {
	if f.Result == nil {
		a.out.Printf("%s\n%s\n", terminal.Bold(f.Path), withoutResult(f.Skipped, f.Failed))
		return
	}
	a.out.Printf("%s  %s\n", terminal.Bold(f.Path), terminal.Dim(f.Language+", by "+analystName(f.Metadata.Analyst)))
	a.out.Wrap(terminal.Dim(""), f.Intent)
	for _, note := range [][2]string{{"Stale, kept from an earlier scan: ", f.StaleReason}, {"Partial: ", f.Metadata.Partial}} {
		if note[1] != "" {
			a.out.Wrap(terminal.Warning(note[0]), note[1])
		}
	}
	for _, b := range f.Blocks {
		a.out.Printf("\n%s  %s\n", terminal.Accent(b.Label), terminal.Dim(formatRanges(b.Ranges)))
		a.out.Wrap(terminal.Dim("  "), b.Description)
		a.printElements("types", b.Elements.Types, all)
		a.printElements("functions", b.Elements.Functions, all)
		a.printElements("state", b.Elements.State, all)
		a.printElements("constants", b.Elements.Constants, all)
		a.printElements("imports", b.Elements.Imports, all)
	}
	if len(f.Metadata.ToolReads) > 0 || f.Metadata.Notes != "" {
		a.out.Printf("\n")
	}
	for _, read := range f.Metadata.ToolReads {
		a.out.Wrap(terminal.Dim("Read "+formatRanges([]record.Range{{read.StartLine, read.EndLine}})+": "), read.Reason)
	}
	if f.Metadata.Notes != "" {
		a.out.Wrap(terminal.Dim("Note: "), f.Metadata.Notes)
	}
}

func (a *app) printElements(kind string, names []string, all bool) {
	const most = 16
	if len(names) > most+1 && !all {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		a.out.Wrap(terminal.Dim(fmt.Sprintf("  %-10s ", kind)), strings.Join(names, ", "))
	}
}

func withoutResult(skipped, failed string) terminal.Styled {
	if skipped != "" {
		return terminal.Dim("skipped: " + skipped)
	}
	if strings.HasPrefix(failed, record.Pending) {
		return terminal.Dim(failed)
	}
	return terminal.Warning("failed: " + failed)
}

func formatRanges(ranges []record.Range) string {
	parts := make([]string, len(ranges))
	for i, r := range ranges {
		if parts[i] = fmt.Sprint(r[0]); r[1] > r[0] {
			parts[i] += fmt.Sprint("-", r[1])
		}
	}
	if len(ranges) == 1 && ranges[0][0] == ranges[0][1] {
		return "line " + parts[0]
	}
	return "lines " + strings.Join(parts, ", ")
}

func (a *app) printFolder(scan *record.Scan, folder *query.Folder, all bool) {
	const widestName = 32
	a.out.Printf("%s  %s\n", terminal.Bold(strings.TrimSuffix(scan.Root+"/"+folder.Path, "/")),
		terminal.Dim("scanned "+scan.Finished.Local().Format("2006-01-02 15:04")+" by "+analystName(scan.Analyst)))
	if scan.Stopped != "" {
		a.out.Wrap(terminal.Warning("That scan stopped early: "), scan.Stopped)
	}
	if folder.Text != "" {
		a.out.Wrap(terminal.Dim(""), folder.Text+mark(folder.Stale, "stale"))
	}
	summaries := map[string]string{}
	for _, sub := range folder.Folders {
		summaries[sub.Path] = sub.Text + mark(sub.Stale, "stale")
	}
	files := slices.DeleteFunc(slices.Clone(folder.Files), func(f query.Listing) bool { return f.Skipped != "" && !all })
	slices.SortStableFunc(files, func(x, y query.Listing) int { return cmp.Compare(record.FolderOf(x.Path), record.FolderOf(y.Path)) })
	for start, end := 0, 0; start < len(files); start = end {
		dir, width := record.FolderOf(files[start].Path), 0
		for end = start; end < len(files) && record.FolderOf(files[end].Path) == dir; end++ {
			width = max(width, min(widestName, utf8.RuneCountInString(path.Base(files[end].Path))))
		}
		if a.out.Printf("\n"); dir != folder.Path {
			a.out.Wrap(terminal.Accent(dir+"/  "), summaries[dir])
		}
		for _, f := range files[start:end] {
			name := terminal.Bold(fmt.Sprintf("  %-*s  ", width, path.Base(f.Path)))
			if f.Intent == "" {
				a.out.Printf("%s%s\n", name, withoutResult(f.Skipped, f.Failed))
			} else {
				a.out.Wrap(name, f.Intent+mark(f.Stale, "stale")+mark(f.Partial, "partial"))
			}
		}
	}
	if hidden := len(folder.Files) - len(files); hidden > 0 {
		a.out.Printf("\n%s\n", terminal.Dim(terminal.Count(hidden, "file")+" skipped; --all lists them with the reasons"))
	}
}

func mark(applies bool, word string) string {
	if !applies {
		return ""
	}
	return " [" + word + "]"
}

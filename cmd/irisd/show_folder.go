package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/render/terminal"
)

// readableLines is how many files and folders are listed unless more are asked for.
const readableLines = 500

// showFolder loads the results of only those files that it lists.
func (a *app) showFolder(place *query.Place, entries []record.Entry, all bool, depth int) error {
	total := len(entries)
	if !all && !a.json {
		entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return e.Skipped != "" })
	}
	skipped, files := total-len(entries), len(entries)
	fit := depth == 0 && !all && !a.json
	if fit {
		depth = readableDepth(place.Path, entries)
	}
	var closed []closedFolder
	if depth > 0 {
		entries, closed = cutAt(place.Path, entries, depth)
	}
	if fit { // even one level may be too long
		closed = closed[:min(len(closed), readableLines)]
		entries = entries[:min(len(entries), readableLines)]
	}
	folder, err := place.Folder(entries)
	if err != nil {
		return err
	}
	if a.json {
		folder.Folders = slices.DeleteFunc(folder.Folders, func(s query.Summary) bool { return depth > 0 && levelOf(place.Path, s.Path) > depth })
		return a.out.JSON(struct {
			*query.Folder
			origin
		}{folder, originOf(place)})
	}
	a.printFolder(place, folder, closed)
	if unlisted := files - len(entries); unlisted > 0 {
		a.out.Printf("\n%s\n", terminal.Dim(fmt.Sprintf("%s not listed; show a subfolder, or add --depth %d", terminal.Count(unlisted, "file"), depth+1)))
	}
	if skipped > 0 {
		a.out.Printf("\n%s\n", terminal.Dim(terminal.Count(skipped, "file")+" skipped; --all lists them with the reasons"))
	}
	return nil
}

// levelOf returns 1 for a child of top, 2 for a grandchild, and so on.
func levelOf(top, below string) int { return strings.Count(below[len(top)+1:], "/") + 1 }

// readableDepth returns the most levels that fit in readableLines, or else 1.
func readableDepth(top string, entries []record.Entry) int {
	for depth := 1; ; depth++ {
		files, closed := cutAt(top, entries, depth)
		if len(files)+len(closed) > readableLines {
			return max(1, depth-1)
		} else if len(closed) == 0 {
			return depth
		}
	}
}

// A closedFolder is one that is listed without its files.
type closedFolder struct {
	path  string
	files int
}

// cutAt divides sorted entries into those within depth levels of top, and the
// folders at the last level that hold the rest.
func cutAt(top string, entries []record.Entry, depth int) (files []record.Entry, closed []closedFolder) {
	for _, e := range entries {
		dir := e.Path
		for range levelOf(top, e.Path) - depth {
			dir = record.FolderOf(dir)
		}
		switch last := len(closed) - 1; {
		case dir == e.Path:
			files = append(files, e)
		case last >= 0 && closed[last].path == dir:
			closed[last].files++
		default:
			closed = append(closed, closedFolder{dir, 1})
		}
	}
	return files, closed
}

func (a *app) printFolder(place *query.Place, folder *query.Folder, closed []closedFolder) {
	const widestName = 32
	scan := place.Scan
	a.out.Printf("%s  %s\n", terminal.Bold(strings.TrimSuffix(scan.Root+"/"+folder.Path, "/")),
		terminal.Dim("scanned "+scan.Finished.Local().Format("2006-01-02 15:04")+" by "+analystName(scan.Analyst)))
	originOf(place).print(a.out)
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
	files := folder.Files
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
				a.out.Printf("%s%s\n", name, withoutResult(f.Skipped, f.Failed, f.Pending))
			} else {
				a.out.Wrap(name, f.Intent+mark(f.Stale, "stale")+mark(f.Partial, "partial"))
			}
		}
	}
	if len(closed) > 0 {
		a.out.Printf("\n")
	}
	for _, sub := range closed {
		a.out.Wrap(terminal.Accent(sub.path+"/  "), summaries[sub.path]+" ("+terminal.Count(sub.files, "file")+")")
	}
}

func mark(applies bool, word string) string {
	if !applies {
		return ""
	}
	return " [" + word + "]"
}

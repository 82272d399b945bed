package main

import (
	"fmt"
	"strings"

	"irisd/internal/query"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/kwictext"
	"irisd/internal/render/terminal"
	"irisd/internal/text/phrase"
	"irisd/store"
)

// searchedPath returns the path that a saved concordance's query looked in.
func searchedPath(db *store.DB, saved *record.SavedConcordance) string {
	if scan, err := db.CurrentScan(saved.Root); err == nil && scan.SingleFile {
		return saved.Root
	}
	return strings.TrimSuffix(saved.Root+"/"+saved.Path, "/")
}

// savedOrigin returns the origin of a concordance that is shown as it was saved.
// If its query would search other code today, it logs a warning. That stays out
// of the origin, so that the JSON is the same as when it was saved.
func (a *app) savedOrigin(db *store.DB, c *kwic.Concordance) origin {
	if c.Root == "" {
		return origin{}
	}
	place, err := query.Locate(db, searchedPath(db, &c.SavedConcordance))
	if err != nil || !db.HaveSameEntries(place.Scan.Snapshot, c.Snapshot) || len(place.Warnings()) > 0 {
		a.logOrigin(origin{Warnings: []string{"these lines were saved from another scan than the current one; --rerun brings them up to date"}})
	}
	scan, _ := c.SourceScan(db) // the lines can be shown without it
	if scan == nil {
		return origin{}
	}
	return origin{Version: query.VersionOf(scan)}
}

func (a *app) deleteConcordance(name string) error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	if err := kwic.Delete(db, name); err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(map[string]string{"deleted": name})
	}
	a.out.Printf("Deleted %s.\n", name)
	return nil
}

func (a *app) listConcordances() error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	all, err := kwic.List(db, nil)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(all)
	}
	if len(all) == 0 {
		a.out.Printf("No tree is saved; add --save NAME to a query.\n")
	}
	for _, saved := range all {
		origin := "lines from a file"
		if saved.Root != "" {
			origin = fmt.Sprintf("%q in %s", saved.Query.Text, strings.TrimSuffix(saved.Root+"/"+saved.Path, "/"))
		}
		a.out.Printf("%s  %s\n", terminal.Accent(saved.Name), terminal.Dim(origin+", saved "+saved.Saved.Local().Format("2006-01-02 15:04")))
		a.printNode(saved.Nodes, 0, "  ")
	}
	return nil
}

func (a *app) printNode(nodes []record.SavedNode, node int, indent string) {
	a.out.Wrap(terminal.Bold(fmt.Sprint(indent, node, "  ")), phrase.Count(nodes[node].Lines, "line")+": "+kwictext.Step(nodes[node]))
	for child := node + 1; child < len(nodes); child++ {
		if nodes[child].Parent == node {
			a.printNode(nodes, child, indent+"  ")
		}
	}
}

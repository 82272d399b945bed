package main

// This file says which scan an answer is from.

import (
	"irisd/internal/query"
	"irisd/internal/render/terminal"
)

// An origin is what a JSON object says of the scan that it is from.
type origin struct {
	query.Version
	Warnings []string `json:"warnings,omitempty"`
}

func originOf(place *query.Place) origin {
	return origin{query.VersionOf(place.Scan), place.Warnings()}
}

func (o origin) print(p *terminal.Printer) {
	if version := o.Describe(); version != "" {
		p.Printf("%s\n", terminal.Dim("From "+version+"."))
	}
	for _, warning := range o.Warnings {
		p.Printf("%s %s\n", terminal.Warning("warning:"), warning)
	}
}

// logOrigin goes before a list, which has no room for an origin.
func (a *app) logOrigin(o origin) {
	o.print(a.log)
	_ = a.log.Flush() // so that it comes first; it is no part of the result
}

// listOrigin is the origin of a list of what was found. No line of it can show
// that a file which the scan failed on would have added one.
func listOrigin(place *query.Place) origin {
	o := originOf(place)
	if scan := place.Scan; scan.Files.Failed > 0 {
		o.Warnings = append(o.Warnings, "the scan did not analyse "+terminal.Count(scan.Files.Failed, "file")+
			", so what is new there is not found; scan again")
	}
	return o
}

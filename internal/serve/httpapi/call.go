package httpapi

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

// A call is a request to the JSON API, read in full.
type call struct {
	*http.Request
	url.Values
	body          []byte
	offset, limit int
	// invalid is the first mistake that number or flag has met.
	invalid error
	// lines is how much of the semaphore Server.lines the call holds.
	lines int64
}

// newCall reads a request. It refuses a parameter that the route does not take.
func newCall(r *http.Request, parameters []string) (*call, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "cannot read the query string (%v); percent-encode its values", err)
	}
	for name := range values {
		if !slices.Contains(parameters, name) {
			known := cmp.Or(strings.Join(parameters, ", "), "none")
			return nil, refuse(http.StatusBadRequest, "there is no parameter %q; this route takes %s", name, known)
		}
	}
	c := &call{Request: r, Values: values}
	c.body, err = readBody(r)
	if err != nil {
		return nil, err
	}
	c.offset = c.number("offset", 0, 0, math.MaxInt32-maxPageSize)
	c.limit = c.number("limit", defaultPageSize, 1, maxPageSize)
	return c, c.invalid
}

func (c *call) number(name string, fallback, least, most int) int {
	if !c.Has(name) {
		return fallback
	}
	n, err := strconv.Atoi(c.Get(name))
	if err != nil || n < least || n > most {
		c.invalid = cmp.Or(c.invalid, refuse(http.StatusBadRequest, "%s is %q; give a whole number from %d to %d", name, c.Get(name), least, most))
	}
	return n
}

func (c *call) flag(name string) bool {
	set, err := strconv.ParseBool(c.Get(name))
	if err != nil && c.Has(name) {
		c.invalid = cmp.Or(c.invalid, refuse(http.StatusBadRequest, "%s is %q; give true or false", name, c.Get(name)))
	}
	return set
}

// path needs no cleaning, since it is looked up in a scan and never on disk.
func (c *call) path() string { return strings.TrimSuffix(c.Get("path"), "/") }

// A paging says where a page lies in its list. NextOffset is nil for the last.
type paging struct {
	Total      int  `json:"total"`
	NextOffset *int `json:"next_offset"`
}

// An origin names the scan that a reply was read from, and what that scanned.
type origin struct {
	Scan string `json:"scan,omitempty"`
	query.Version
}

func originOf(scan *record.Scan) origin { return origin{scan.ID, query.VersionOf(scan)} }

// A page is a part of a list, with an origin if it was read from one scan.
type page[T any] struct {
	origin
	Items []T `json:"items"`
	paging
}

func pageOf[T any](c *call, all []T) page[T] {
	start, end := min(c.offset, len(all)), min(c.offset+c.limit, len(all))
	p := page[T]{Items: append([]T{}, all[start:end]...), paging: paging{Total: len(all)}}
	if end < len(all) {
		p.NextOffset = &end
	}
	return p
}

package httpapi

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/query"
	"irisd/internal/record"
)

// page is like do, for the routes that openapi.json does not describe.
func (f *fixture) page(request, body string, headers ...string) reply {
	method, target, _ := strings.Cut(request, " ")
	r := httptest.NewRequestWithContext(f.Context(), method, "http://localhost:7777"+target, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	return reply{w, f.T, request}
}

const mail = "def send(letter):\n    print(total, letter)\n"

func TestPagesFollowTheScans(t *testing.T) {
	f, dir := newFixture(t, nil), t.TempDir()
	home := f.page("GET /", "").want(200).wantHeader("Content-Type", "text/html; charset=utf-8")
	if policy := home.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	f.page("GET /pages/overview", "").want(404)
	first := f.scan(dir, map[string]string{"cart.py": cart})
	f.page("GET /pages/overview", "").want(200, "files.#.path", `["cart.py"]`, "views", "")
	f.do("PUT /api/v1/views/sums?q=total", "").want(200)
	f.page("GET /pages/overview", "").want(200, "views", `["sums"]`)
	f.page("GET /pages/detail?kind=view&id=sums", "").want(200, "total", "2")

	f.scan(dir, map[string]string{"mail.py": mail})
	f.page("GET /pages/overview", "").want(200, "files.#.path", `["cart.py","mail.py"]`)
	f.page("GET /pages/detail?kind=file&id=mail.py", "").want(200, "source", strconv.Quote(mail))
	f.page("GET /pages/detail?kind=file&id=mail.py&scan="+first.ID, "").want(404)
	f.page("GET /pages/concordance?q=total&group=file", "").want(200, "groups.#.size", "[2,1]", "groups.0.lines.#.line", "[4,9]")
	f.page("GET /pages/concordance?q=total&scan="+first.ID, "").want(200, "total", "2")
	for _, wrong := range []string{"q=", "q=(&regex=true", "q=a&sort=sideways", "q=a&view=sums"} {
		f.page("GET /pages/concordance?"+wrong, "").want(400)
	}
	f.page("GET /pages/detail?kind=folder&id=lib", "").want(404)
}

func TestRecentReportsAreKept(t *testing.T) {
	r := &reportCache{server: newFixture(t, nil).Server}
	of := func(n int) *cachedReport { return r.of(&query.Place{Scan: &record.Scan{ID: strconv.Itoa(n)}}) }
	used, unused := of(0), of(1)
	for n := range maxCachedReports {
		if of(n + 2); of(0) != used {
			t.Fatal("a report in use was built again")
		}
	}
	if len(r.recent) != maxCachedReports || of(1) == unused {
		t.Errorf("%d reports are kept, with one that was not used", len(r.recent))
	}
}

func TestDetailsBelongToTheirRoot(t *testing.T) {
	f := newFixture(t, fakellm.Analyst)
	scan := func(name, text string) string {
		return "GET /pages/detail?repo=" + url.QueryEscape(f.scan(t.TempDir(), map[string]string{name: text}).Root)
	}
	shop := scan("cart.py", cart)
	f.do("PUT /api/v1/views/sums?q=total", "").want(200)
	other, copied := scan("mail.py", mail), scan("copy.py", cart)
	id := f.page(shop+"&kind=file&id=cart.py", "").want(200).at("prompts.0").Str
	for _, detail := range []string{"&kind=file&id=cart.py", "&kind=view&id=sums", "&kind=prompt&id=" + id} {
		f.page(shop+detail, "").want(200)
		f.page(other+detail, "").want(404)
	}
	f.page(copied+"&kind=prompt&id="+id, "").want(200)
}

func TestPagesAreGuarded(t *testing.T) {
	f := newFixture(t, fakellm.Analyst, withKey)
	for _, r := range f.pageRoutes(nil) {
		request := strings.TrimSuffix(r.pattern, "{$}")
		f.page(request, "").want(http.StatusUnauthorized)
		f.page(request, "", "X-Api-Key", testKey, "Origin", "https://elsewhere.test").want(http.StatusForbidden)
	}
	f.page("GET /", "", "X-Api-Key", testKey).want(200)
}

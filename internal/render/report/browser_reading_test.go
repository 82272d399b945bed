package report

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"irisd/internal/dev/browsertest"
)

// A reader has a browser, and the reports of a library that was scanned at two commits.
type reader struct {
	*browsertest.Page
	url, withoutSource string
	commits            [2]string
}

// functions returns Python functions of four lines each, whose names are a prefix and a number.
func functions(prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "def %s_%02d(value):\n    total = value + %[2]d\n    return total\n\n", prefix, i)
	}
	return text.String()
}

// commit commits all files, and returns the start of the commit's hash.
func (s *shop) commit() string {
	var output []byte
	for _, command := range []string{"init -q", "add .", "commit -qm edit", "rev-parse HEAD"} {
		arguments := strings.Fields("-c user.name=A -c user.email=a@example.com -c commit.gpgsign=false " + command)
		git := exec.CommandContext(s.Context(), "git", arguments...)
		git.Dir = s.dir
		output = must(git.Output())
	}
	return string(output[:10])
}

func newReader(t *testing.T) *reader {
	r := &reader{Page: browse(t)}
	s := emptyShop(t)
	s.write("lib/context.py", functions("push", 2)+"class RequestContext:\n    pass\n")
	s.write("lib/pages.py", functions("draw", 60)+"def render_page(name):\n    return name\n") // at line 241
	s.write("lib/render_page_cache.py", "def render_page_later():\n    pass\n")
	s.write("tests/test_render_page.py", "def render_page():\n    pass\n")
	s.write("lib/sessions.py", "class SecureSessionInterfaceFactory:\n    \"\"\"Keeps state in signed cookies.\"\"\"\n\n"+
		"    def open_session_from_the_request(self):\n        pass\n\n    def open_session(self):\n        pass\n")
	for i := range 40 {
		s.write(fmt.Sprintf("many/deep/f%02d.py", i), "def act():\n    pass\n")
	}
	r.commits[0] = s.commit()
	s.scan()
	s.write("lib/context.py", functions("push", 60))
	r.commits[1] = s.commit()
	s.scan()
	r.url, r.withoutSource = s.saved(Options{}), s.saved(Options{NoSource: true})
	return r
}

// waitInSight returns once the first element that matches a selector is in the window, below the bar.
func (r *reader) waitInSight(selector string) {
	r.Wait(fmt.Sprintf("(box => box?.top >= 52 && box.bottom <= innerHeight)(document.querySelector(%q)?.getBoundingClientRect())", selector))
}

// waitMarked returns once the address names some lines, and just those are marked.
func (r *reader) waitMarked(lines string, count int) {
	first, _, _ := strings.Cut(lines, "-")
	r.Wait(fmt.Sprintf(`location.hash.endsWith("line=%s") && document.querySelectorAll(".aimed").length === %d`, lines, count))
	// The address changes before the marks do.
	r.Wait(fmt.Sprintf(`document.querySelector(".aimed").dataset.line === %q`, first))
}

// TestReading shares one browser and one library among its parts.
func TestReading(t *testing.T) {
	r := newReader(t)
	for _, part := range []func(*reader, *testing.T){
		(*reader).changesShowRemovals, (*reader).enterOpensADeclaration, (*reader).searchTakesPhrases,
		(*reader).linesCanBePicked, (*reader).backKeepsThePlace, (*reader).blocksFitAnyWindow,
		(*reader).unknownPlacesAreNamed, (*reader).missingSourceIsSaid,
	} {
		r.Emulate(1440, 900, "light")
		part(r, t)
	}
}

func (r *reader) changesShowRemovals(t *testing.T) {
	r.Open(r.url + "#/changes")
	r.WaitText(".change .removed", "RequestContext")
	r.WaitText(".heading", "from commit "+r.commits[0])
	r.WaitText(".heading", "to commit "+r.commits[1])
	if r.Count(".change .rest") == 0 {
		t.Error("58 additions are not abridged")
	}
	for r.Count(".change .rest") > 0 {
		r.Click(".change .rest")
	}
	for i := 2; i < 60; i++ {
		r.WaitText(".change", fmt.Sprintf("push_%02d", i))
	}
}

func (r *reader) enterOpensADeclaration(*testing.T) {
	r.Open(r.url)
	r.WaitText("h1", "shop")
	r.Press("/render_page" + kb.Enter)
	r.WaitText(`.aimed[data-line="241"]`, "def render_page(name)")
	r.waitInSight(".aimed")
	r.Press("/open_session()" + kb.Enter)
	r.WaitText(".aimed", "def open_session(self)")
}

func (r *reader) searchTakesPhrases(*testing.T) {
	for query, status := range map[string]string{
		"signed cookie": "1 file", `"signed cookies"`: "1 file", "'signed' `cookie`": "1 file", "where are the cookies signed?": "1 file",
		`"cookies signed"`: "No file has all", "signed zebra": "No file has all",
	} {
		r.Open(r.url + "#/search?q=" + query)
		r.WaitText("[role=status]", status)
		r.WaitText(".hit:first-child .passage", "Keeps state in signed cookies")
	}
	r.Click(".found:has(.passage)")
	r.WaitText(".aimed", "class SecureSession")
}

func (r *reader) linesCanBePicked(*testing.T) {
	r.Open(r.url + "#/file/lib/pages.py")
	r.Click(`[data-line="9"] a`)
	r.waitMarked("9", 1)
	r.ShiftClick(`[data-line="14"] a`)
	r.waitMarked("9-14", 6)
	r.ShiftClick(`[data-line="5"] a`)
	r.waitMarked("5-9", 5)
	r.ShiftPress(kb.ArrowUp)
	r.waitMarked("4-9", 6)

	r.Open(r.url + "#/file/lib/pages.py")
	r.WaitText(".line", "draw_00")
	r.Press("l" + kb.ArrowDown)
	r.ShiftPress(kb.ArrowDown + kb.ArrowDown)
	r.waitMarked("2-4", 3)
}

func (r *reader) backKeepsThePlace(t *testing.T) {
	// leaveAndReturn follows a link far down the page, and goes back.
	leaveAndReturn := func(link string) {
		r.Hover(link)
		top := browsertest.Eval[float64](r.Page, "scrollY")
		if top == 0 {
			t.Errorf("%s needs no scrolling", link)
		}
		title := browsertest.Eval[string](r.Page, "document.title")
		r.Click(link)
		r.Wait(fmt.Sprintf("document.title !== %q", title))
		r.Back()
		r.Wait(fmt.Sprintf("document.title === %q && scrollY === %v", title, top))
	}
	r.Open(r.url + "#/search?q=act")
	r.Click("main .more")
	leaveAndReturn(".hit:nth-child(38) a")

	r.Emulate(1440, 500, "light")
	r.Open(r.url)
	leaveAndReturn(".part:last-of-type")

	r.Open(r.url + "#/file/lib/pages.py?line=3")
	r.Hover(`[data-line="200"]`)
	r.Press("o")
	r.WaitText("h1", "shop")
	r.Back()
	r.waitInSight(`[data-line="200"]`)
}

func (r *reader) blocksFitAnyWindow(t *testing.T) {
	r.Emulate(360, 400, "light")
	r.Open(r.url + "#/file/lib/pages.py")
	r.Click(".block > a")
	r.WaitText(".caption:not([hidden])", "Show all")
	r.waitInSight(".line.owned")
	for range 2 { // The second time, the address stays the same.
		r.Click("#menu")
		r.Click("#tree [aria-selected=true]")
		r.Wait(`document.querySelector("#menu").ariaExpanded === "false"`)
	}

	r.Emulate(1280, 800, "light")
	r.Open(r.url + "#/file/lib/sessions.py")
	r.Click(".block > a")
	r.Click(".block dd a[href$='.open_session_from_the_request']")
	r.WaitText(".aimed", "def open_session_from_the_request")
	broken := browsertest.Eval[[]string](r.Page, `[...document.querySelectorAll(".block dd a")].flatMap(a => [...a.childNodes]).filter(word => {
		const range = new Range();
		range.selectNodeContents(word);
		return range.getClientRects().length > 1;
	}).map(word => word.textContent)`)
	if len(broken) > 0 {
		t.Errorf("%q break in mid-word", broken)
	}
}

func (r *reader) unknownPlacesAreNamed(*testing.T) {
	for params, message := range map[string]string{
		"block=gone": "no block “gone”", "line=900": "242 lines, and no line “900”", "line=240-250": "no line “250”",
		"line=x": "no line “x”", "name=__proto__": "declares no “__proto__”",
	} {
		r.Open(r.url + "#/file/lib/pages.py?" + params)
		r.WaitText("[role=alert]", message)
		r.waitInSight("[role=alert]")
	}
	r.Click(`[data-line="2"] a`)
	r.Wait(`document.querySelector("[role=alert]").hidden`)
}

func (r *reader) missingSourceIsSaid(t *testing.T) {
	for _, address := range []string{"", "#/file/lib/pages.py", "#/prompt/abc"} {
		r.Open(r.withoutSource + address)
		r.WaitText("article > header", "written without source")
		r.WaitText("#bare:not([hidden])", "No source")
	}
	r.Press("/render_page" + kb.Enter)
	r.WaitText(".block[aria-current=true]", "render_page")
	r.Open(r.url)
	r.WaitText("h1", "shop")
	if r.Count("#bare:not([hidden]), .notice:not(#bare)") > 0 {
		t.Error("a report with source says that it has none")
	}
}

func TestAPromptsLinkStaysWhileThePointerGoesToIt(t *testing.T) {
	p := browse(t)
	p.Open(newShop(t).saved(Options{}) + "#/file/cart/total.go")
	p.Click(".evidence a[href^='#/prompt']:last-child")
	p.WaitText(".origin", "cart/total.go:1")
	p.Wait(`[...document.querySelectorAll("[open] .from-quote")].find(e => e.textContent.includes("gives the money back")).id = "wanted"`)
	p.Hover("#wanted")
	p.WaitText(".origin", "cart/total.go:25")
	// The pointer crosses other text without resting. One script does that, so no time passes.
	p.Wait(`document.querySelector("[open] .from-value").dispatchEvent(new PointerEvent("pointermove", {bubbles: true})),
		document.querySelector("[open] .message").dispatchEvent(new PointerEvent("pointerleave"))`)
	p.Click(".origin a")
	p.WaitText(`.aimed[data-line="25"]`, "Refund gives")
}

func TestCommentsGoWithTheSource(t *testing.T) {
	s := newShop(t)
	for _, noSource := range []bool{false, true} {
		document := inflated(written(t, s.report("", Options{NoSource: noSource})))
		if strings.Contains(document, `"text":"Refund gives the money back`) == noSource {
			t.Errorf("with NoSource %v, the comments are wrongly there or missing", noSource)
		}
	}
}

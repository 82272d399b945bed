package prose

import "testing"

func TestStrip(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"> Quoted\n> on  two lines", "Quoted on two lines"},
		{"![logo](a.png) See [the guide](g.md), [this][ref] and <a href=x>that</a>", "See the guide, this and that"},
		{"`Flask <https://example.com>`_ and Jinja_ use :class:`~App`", "Flask and Jinja use App"},
		{"``a``, f(`c`)<br>[d]", "a, f(c)d"},
		{"**Bold**, *one*, é_two_ and ~~old~~", "Bold, one, étwo and old"},
		{"Note: a[i], snake_case_name and 2*3*4 stay &amp; so does a|b|", "Note: a[i], snake_case_name and 2*3*4 stay & so does a|b|"},
		{`Done :tada: \<1 {#id}`, "Done <1"},
	} {
		if got := Strip(c.text); got != c.want {
			t.Errorf("Strip(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestWithoutLinks(t *testing.T) {
	if got := WithoutLinks("[![CI](ci.svg)](ci) Runs [fast](x)\nand [far]"); got != " Runs \nand [far]" {
		t.Errorf("got %q", got)
	}
}

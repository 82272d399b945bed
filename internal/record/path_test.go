package record

import "testing"

func TestRelativeTo(t *testing.T) {
	for _, c := range []struct{ folder, path, want string }{
		{"", "cart/a.go", "cart/a.go"},
		{"/", "/shop", "shop"},
		{"/shop", "/shop/", ""},
		{"https://example.invalid/shop/", "https://example.invalid/shop/a.go", "a.go"},
		{"cart", "cartel/a.go", "outside"},
		{"cart", "", "outside"},
	} {
		got, inside := RelativeTo(c.folder, c.path)
		if !inside {
			got = "outside"
		}
		if got != c.want {
			t.Errorf("%q in %q is %q, want %q", c.path, c.folder, got, c.want)
		}
	}
}

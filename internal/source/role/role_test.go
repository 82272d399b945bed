package role

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	for want, paths := range map[Role]string{
		Source:   "cart.go latest.go contest/entry.py openapi/spec.go src/main/java/com/example/App.java attestation.rs __init__.py .x",
		Test:     "cart_test.go test_cart.py conftest.py web/cart.spec.ts Shop.Tests/Cart.cs CartTest.java src/__tests__/a.js jvmTest/A.kt testdata/a.json benches/sum.rs",
		Example:  "examples/blog/app.py docs/conf.py",
		Document: "README.md docs/guide.rst LICENSE tests/README.md",
		Settings: "config/application.yml .irisd.toml",
		Build:    "Makefile package.json app/build.gradle.kts .github/workflows/ci.yml",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := Of(path); got != want {
				t.Errorf("%s has role %d, want %d", path, got, want)
			}
		}
	}
}

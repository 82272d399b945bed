package role

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	for want, paths := range map[Role]string{
		Source:   "cart.go latest.go contest/entry.py openapi/spec.go src/main/java/com/example/App.java attestation.rs __init__.py java/org/acme/samples/Pet.java db/schema.sql bin/run history.go src/mock-server/mock-server.controller.ts ui/MockServerList.vue api-mock/create-mock.ts",
		Test:     "cart_test.go test_cart.py conftest.py web/cart.spec.ts Shop.Tests/Cart.cs CartTest.java src/__tests__/a.js jvmTest/A.kt testdata/a.json testdata/a.txt benches/sum.rs src/__mocks__/fs.js mock/store.go user.mock.ts mock-server/mock-server.spec.ts",
		Example:  "examples/blog/app.py docs/conf.py",
		Document: "README.md docs/guide.rst LICENSE tests/README.md LICENSE-MIT changelog/0.9/issue-12 doc/man/tool.1 docs/testing-guide.md",
		Settings: "config/application.yml .irisd.toml .x",
		Build:    "Makefile package.json app/build.gradle.kts .github/workflows/ci.yml .github/workflows/run-tests.yml requirements-dev.txt Dockerfile.release",
		Data:     "yarn.lock package-lock.json logo.svg po/de.po",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := Of(path); got != want {
				t.Errorf("%s has role %s, want %s", path, got, want)
			}
		}
	}
}

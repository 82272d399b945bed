package outline

import (
	"strings"
	"testing"
)

func TestJavaCSharpAndKotlinSyntax(t *testing.T) {
	for _, c := range []struct {
		file, text, names string
		partial           bool
	}{
		{"Main.java", "import module java.base;\nint n = 1;\nvoid main() {}\n", "java.base n main", false},
		{"module-info.java", "module shop { requires java.sql; }\n", "shop java.sql", false},
		{"A.java", "class A {\n void f() { int x = ; }\n void g() {}\n}\n", "A A.f A.g", false},
		{"A.cs", "public class A(int n) : B(n);", "A", false},
		{"A.cs", "class A {\n int F<T>(params List<T> all) where T : allows ref struct => G([]);\n}\n", "A A.F", false},
		{"A.cs", "class A {\n int N =>\n#if X\n#if Y\n 1;\n#else\n 2;\n#endif\n#else\n 3;\n#endif\n void G() {}\n}\n", "A A.N A.G", false},
		{"A.cs", "class A {\n void F() { int x = ; }\n void G() {}\n}\n", "A A.F A.G", false},
		{"A.cs", "class A {\n [B]\n#if X\n void F() {}\n#else\n void G() {}\n#endif\n}\n", "A A.F A.G", false},
		{"a.kt", "fun f() {\n g(\"${\n1\n}\")\n}\n", "f", false},
		{"a.kt", "@Dao\ninterface A {\n fun f()\n}\n", "A A.f", false},
		{"a.kt", "class A {\n class B(val n: Int)\n constructor() {}\n}\n", "A A.B A.constructor", false},
		{"a.kt", "fun f(\n g: A.B.() -> Unit,\n) = $$\"${\"\nval n = 1\n", "f n", false},
		{"a.kt", "fun f() {}\n\nfun g() {\n h(\n}\n", "f", true},
	} {
		f := parse(t, c.file, c.text)
		checkShape(t, f)
		var names []string
		for i := range f.Decls {
			names = append(names, f.Decls[i].FullName())
		}
		got := strings.Join(names, " ")
		if (f.Partial != "") != c.partial || got != c.names && (!c.partial || !strings.HasPrefix(got, c.names)) {
			t.Errorf("%q has %q, partial %q; want %q, partial %t", c.text, got, f.Partial, c.names, c.partial)
		}
	}
}

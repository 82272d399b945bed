package outline

import (
	"strings"
	"testing"
)

// newerSyntax holds, for a file's name, texts and what each declares.
var newerSyntax = map[string][][2]string{
	"a.py": {
		{"class A[T = str]:\n    def f(self): pass\n", "A A.f"},
		{"def f[T: (int, str) = int, *Ts = *tuple[int, ...], **P = [int, str]](a=1): pass\n", "f"},
		{"class A[\n    K = dict[str, int],  # keys\n    V: B = None,\n](C, d=1):\n    n = 1\n", "A A.n"},
		{"type A[K = str] = list[K]\nasync def f[T = int](): pass\n", "A f"},
		{"try:\n    import a\nexcept A, b.B, C:\n    def f(): pass\n", "f"},
		{"try:\n    N = 1\nexcept* A, B:\n    N = 2\n", "N N"},
		{"A = rt'{a}\\d'\nB = T\"{b}\"\nC = tr'''\n{c}'''\n", "A B C"},
		{"A = f\"{\"a\" + f\"{1}\"}\"\ndef f(a=f'{b['c']}'): pass\n", "A f"},
		{"lazy import a\nlazy from b import c\nlazy = 1\n", "lazy"},
		{"def f(*a: *tuple[int, ...]) -> tuple[*A]: pass\n", "f"},
		{"@a[0].b\n@(c := d)\ndef f(): pass\n", "f"},
		{"match a:\n    case {'b': [1, *c], **d} | B(e=-1) if e:\n        def f(): pass\n", "f"},
	},
	"a.php": {
		{"<?php enum A: string { public const string B = 'b'; const C = self::D; case D = 'd'; function f() {} }", "A A.B A.C A.f"},
		{"<?php enum A {\n #[B]\n final public const C = [1, 2];\n case E;\n use F;\n static function f() {} }", "A A.C A.f"},
		{"<?php enum A: int implements B { case C = -1; case D = 1 << 2; case E = F::G; function f() {} }", "A A.f"},
		{"<?php enum A: string { case B = 'a' . 'b'; case C = \"c\"; case new = 'n'; case Default = <<<D\n d\n D; function f() {} }", "A A.f"},
		{"<?php class A { function __construct(readonly int $a, readonly B $b = new B(), final public int $c = 1) {} }", "A A.__construct"},
		{"<?php class A { function __construct(private(set) int $a, public protected(set) readonly int $b, readonly public $c) {} }", "A A.__construct"},
		{"<?php class A { public int $a { get => 1; set(int $v) { $this->a = $v; } } function f() {} }", "A A.a A.f"},
		{"<?php class A { public int $a = 1 { #[B] get => 1; } final public array $b = [] { &get { return 1; } } }", "A A.a A.b"},
		{"<?php class A { function __construct(public int $a { set => 1; }) {} }", "A A.__construct"},
		{"<?php interface A { public int $a { get; set; } } abstract class B { abstract public int $b { get; } }", "A A.a B B.b"},
		{"<?php class A { public private(set) static int $a = 1; final const ?int B = null; const (C&D)|null E = null; }", "A A.$a A.B A.E"},
		{"<?php final readonly class A { function f((B&C)|null $a): (B&C)|false {} function g(): true {} }", "A A.f A.g"},
		{"<?php class A { private const ?int B = 1, C = 2; const D = [1, 2], E = 3; }", "A A.B A.C A.D A.E"},
		{"<?php enum A { #[F] private const ?int B = 1, C = 2; const D=[1, 2],NEW=3; case G; function f() {} }", "A A.B A.C A.D A.NEW A.f"},
		{"<?php trait A { const B = 1; } return new readonly class { function f() {} };", "A A.B f"},
		{"<?php #[A]\nconst B = 1; const C = static function () {}; const D = strlen(...);", "B C D"},
		{"<?php $a = 'a' |> trim(...); new A()->f(); A::new()->f(); A::{$b}; (void) f(); clone($a, ['b' => 1]); function f() {}", "$a f"},
		{"<?php class A { function new() {} function enum() {} const NEW = 1; const enum = 2; } function readonly() {}", "A A.new A.enum A.NEW A.enum readonly"},
		{"<?php namespace A\\Enum\\Fn; use B\\{C, D,}; function f(#[E(new F)] $a,) {}", "f"},
	},
	"a.kt": {
		{"class A : B {\n  override var a: Boolean\n    by flow::value\n  val b // c\n    by lazy { 1 }\n  fun f() {}\n}\nval d: List<E>\n  by g\n", "A A.a A.b A.f d"},
		{"class A(b: B) : B\n  by b\nenum class C {\n  to,\n  by\n}\n", "A C"},
	},
	"A.java": {
		{"class A { A(int n) { check(n); super(n); } A() { int n = 1; this(n); } }", "A A.A A.A"},
		{"class A { int n = switch (a) { case final B b -> 1; case c.D(var _, E _) -> 2; case F _, G _ -> 3; }; void f() {} }", "A A.n A.f"},
		{"class A { boolean b = a instanceof c.D(int e); static { if (a instanceof final c.D(int e)) {} } void f() {} }", "A A.b A.f"},
		{"sealed interface A<T> permits B, c.D { non-sealed interface B extends A<B> {} record C<T>(T... t) { C {} } }", "A A.B A.C C.C"},
		{"enum A { B(a -> switch (a) { case final C c -> 1; }), D; void f() {} }", "A A.f"},
		{"class A { void f(String @B(1) @c.D ... rest) {} java.util.@B List<@B int @B []> g(@B A this) {} }", "A A.f A.g"},
		{"import module a.b;\nstatic final int N = 1;\nprivate String f() {}\nvoid main() {}\nrecord B() {}", "N f main B"},
		{"module a { requires transitive java.base; provides a.B with c.D; }", "a"},
	},
	"A.cs": {
		{"static class A { extension<T>(B<T> b) where T : new() { public bool C => true; public static B<T> operator +(B<T> a, B<T> b) => a; } }", "A A.C A.operator +"},
		{"static class A {\n extension(string) { public static int F() => 1; } extension(ref int n) { public void G() {} } }", "A A.F A.G"},
		{"class A { int B { get; set => field = value ?? 0; } = 1; int C { get => field ??= 1; } }", "A A.B A.C"},
		{"partial class A { public partial A(int n); public partial A(int n) : this() {} partial event B C; partial event B C { add {} remove {} } }", "A A.A A.A A.C A.C"},
		{"partial class A { public partial int B { get; set; } public partial int this[int i] { get; } }", "A A.B A.this"},
		{"class A { public void operator +=(int n) {} public void operator ++() {} public void operator checked -=(int n) {} public void operator >>>=(int n) {} }",
			"A A.operator += A.operator ++ A.operator -= A.operator >>>="},
		{"class A { void F() => b?.C = 1; A() => b?[0] += 1; int G { set => b?.C = value; } void H() {} }", "A A.F A.A A.G A.H"},
		{"#!/usr/bin/env dotnet\n#:package A@1.0\nb?.C = 1;\nvoid F() {}\n", "F"},
		{"class A { void F(ref readonly int a, scoped ref int b, params ReadOnlySpan<int> c) {} B G = (out a, ref b) => 1; }", "A A.F A.G"},
		{"using A = (int B, int C);\nusing unsafe D = int*;\nglobal using E = int[];\nfile sealed class F { public required int G { get; init; } }", "F F.G"},
		{"[A<int>(nameof(B<>))] readonly ref struct C : D { ref readonly int e; } record struct F(int G);", "C C.e F"},
		{"interface A<T> { static abstract T operator checked +(T a, T b); static virtual T B => default; }", "A A.operator + A.B"},
		{"class A(int n) : B([1, .. n]), C { [D([1, 2])] int[] e = [1]; A() : this([]) {} string f = \"\\e\"; }", "A A.e A.A A.f"},
		{"class A { string b = $$\"\"\"\n {{{c}}}\n \"\"\"; byte[] D => \"d\"u8; List<int> E { get; } = []; int[] F => []; }", "A A.b A.D A.E A.F"},
		{"enum A;\nclass B;\ninterface C;\n", "A B C"},
	},
	"a.go": {
		{"package a\n\ntype A[E any] = []E\n\ntype (\n\tB[K comparable, V any] = map[K]V\n)\n\nvar p = new(1 + 2)\n", "A B p"},
		{"package a\n\nfunc (b B) f[T any](t T) {}\n", "B.f"},
	},
	"a.rs": {
		{"unsafe extern \"C\" { pub safe fn f(); pub safe static A: u8; }\nunsafe extern { fn g(a: u8, ...); }", "f A g"},
		{"fn f<'a, T>(a: impl AsyncFn()) -> impl Sized + use<'a, T> { if let A = b && c { &raw const d; async || {}; } }", "f"},
		{"#[unsafe(no_mangle)]\nfn f(a: impl A<B: C>) where for<'a> D: E {}\nconst G: &CStr = c\"g\";\nstatic H: u8 = const { 1 };", "f G H"},
		{"trait A { type B<'a>: C where Self: 'a; async fn f(&self); }\nstruct D<const N: usize = 1>;", "A A.B A.f D"},
	},
}

func TestPHPUnderOtherExtensions(t *testing.T) {
	for _, c := range []struct {
		name, head string
		want       bool
	}{
		{"a.install", "<?php\nfunction a() {}\n", true},
		{"a.inc", "\n<?PHP\n#include me\nnamespace A;\nclass B {\n};\n", true},
		{"a.theme", "#!/usr/bin/env php\n<?php\n", true},
		{"a.theme", "[Icon Theme]\n", false},
		{"a.module", "<?xml version='1.0'?>\n", false},
		{"a.inc", "mov ax, 1 ; <?php\n", false},
	} {
		l := Detect(c.name, func() string { return c.head })
		if got := l != nil && l.Name() == "php"; got != c.want {
			t.Errorf("%s with %q is PHP: %t", c.name, c.head, got)
		}
	}
}

func TestNewerSyntax(t *testing.T) {
	for name, cases := range newerSyntax {
		for _, c := range cases {
			f := parse(t, name, c[0])
			checkShape(t, f)
			if got := strings.Join(names(f), " "); got != c[1] || f.Partial != "" {
				t.Errorf("%q\n has %q, want %q. %s", c[0], got, c[1], f.Partial)
			}
		}
	}
}

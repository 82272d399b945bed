package outline

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRecentNativeSyntax(t *testing.T) {
	for _, c := range []struct{ about, name, text, want string }{
		{"Qt's macros", "a.h", "class A : public QObject {\n Q_OBJECT\n QML_ELEMENT\n Q_PROPERTY(int n READ n\n  NOTIFY changed)\n A();\n enum E { X };\n Q_ENUM(E)\n ~A();\nQ_SIGNALS:\n void changed();\npublic Q_SLOTS:\n Q_INVOKABLE int n();\n};\nQ_DECLARE_METATYPE(A)\nvoid f();\n", "A A E ~A changed n f"},
		{"a property with a semicolon", "a.h", "class A {\n Q_GADGET\n Q_PROPERTY(QList<int> n MEMBER n);\n Q_PROPERTY(int m MEMBER m)\nsignals:\n void f();\n};\n", "A f"},
		{"unknown macros before a label", "a.h", "class A {\n MY_OBJECT\n MY_FIELD(int n)\n MY_END\nsignals:\n void f();\n MY_FIELD(int m)\nprivate slots:\n BOOL\n g();\n};\n", "A f g"},
		{"Unreal's macros", "a.h", "UCLASS(Blueprintable)\nclass GAME_API ADoor : public AActor {\n GENERATED_BODY()\n ADoor();\n UPROPERTY(EditAnywhere, Category = \"Door\")\n float Speed = 1;\n UPROPERTY()\n TArray<int32> Keys;\n UFUNCTION(BlueprintCallable)\n void Open();\n UPROPERTY()\n uint8 bOpen : 1;\n};\n", "ADoor ADoor Open"},
		{"a partition", "a.ixx", "export module a.b:c;\nexport import :d;\nimport <vector>;\nimport \"e.h\";\nexport template <class T> T f(T t) { return t; }\nexport template <class T> struct S {};\nexport using N = int;\nexport enum class E { X };\nmodule :private;\nint g() {}\n", "f S N E g"},
		{"nested exports", "a.cxxm", "module;\n#include <a>\nmodule m;\nnamespace n { export { int f(); namespace o { class C {}; } } }\nexport extern \"C\" { void g(); }\nexport template <class T> concept K = true;\n", "n f C g K"},
		{"module as a name", "a.c", "int a;\nmodule m;\nint import(int export);\nimport *p;\n", "a m import p"},
		{"a fragment", "a.inc", "static int f(void) { return 1; }\n", "f"},
		{"a header with both", "a.h", "#import <A/A.h> // all\n#include <string>\n@protocol P\n- (id)f;\n@end\nFOUNDATION_EXPORT int g(void);\n", "P f g"},
		{"contexts in types", "a.kt", "typealias B = context(A, C) D.(Int) -> Unit\nval h: suspend context(A) () -> Unit = {}\nfun f(): context(A) () -> Unit = {}\nclass K(val b: (context(A) () -> Unit)?, val l: List<context(A) () -> Unit>)\n", "B h f K"},
		{"contexts of declarations", "a.kt", "context(a: A, _: B)\nfun f() {}\nclass K {\n @X context(a: A) val v get() = 1\n private context(A) fun g() {}\n}\nval c = context(1)\nfun context(a: A) {}\n", "f K v g c context"},
		{"dollars", "a.kt", "val a = $$\"$x $${y}\"\nval b = $$$\"\"\"\n${ $$${z} $$$w\"\"\"\nfun f() {}\n", "a b f"},
		{"wrapped heads", "a.kt", "class K<\n A,\n B : C<A,>,\n> {}\nfun <S> S.f(): S\n where S : T {}\nval v = a\n as? B\n", "K f v"},
		{"annotations and supertypes", "a.kt", "annotation class A(val b: Array<KClass<*>> = [])\n@Bind<B<*>>(1)\nfun interface P<T> : suspend () -> T {\n fun f()\n}\n", "A P f"},
		{"guards", "a.kt", "fun f(a: A) = when (a) {\n is B if a.ok -> 1\n else if a.no -> 2\n}\nfun g() {}\n", "f g"},
		{"an explicit backing field", "a.kt", "class K {\n val a: List<Int>\n  field = mutableListOf()\n val b: List<Int>\n  field: MutableList<Int> = mutableListOf()\n fun f() {}\n}\n", "K a b f"},
		{"compositions", "a.swift", "typealias A = B // one\n  & C\n  & D\ntypealias E =\n B &\n C\nprotocol P: B\n & C {}\nfunc f(a: any B\n & C) {}\nvar v: B\n & C\n", "A E P f v"},
		{"inline arrays", "a.swift", "struct V<let n: Int, T>: ~Copyable {\n var a: [n of [2 of T]]\n func f(_ b: [_ of Int]) -> InlineArray<3, Int> {}\n func g(of x: Int) {}\n}\nlet z: [2 * 4 of UInt8] = .init(repeating: 0)\nlet y: InlineArray<_, Int> = [1]\ntypealias M = Matrix<2, 3>\n", "V f g z y M"},
		{"ownership", "a.swift", "protocol P: ~Copyable, ~Escapable {}\nfunc f<T: ~Copyable>(a: borrowing T, b: consuming any ~Copyable) throws(E) -> sending T where T: ~Escapable {}\nextension B: P where T: ~Copyable {}\n", "P f B"},
		{"isolation", "a.swift", "public import A\nnonisolated(nonsending) func f(b: nonisolated(nonsending) () async throws(E) -> Void, c: @escaping nonisolated(nonsending) @Sendable () async -> Void) async {}\nnonisolated struct S: nonisolated P, @MainActor Q {}\nclass C {\n isolated deinit {}\n weak let w: C?\n}\n@concurrent func g(i: isolated (any Actor)? = #isolation) async {}\nlet p = unsafe q.r\n", "f S C deinit w g p"},
		{"an unlabelled payload", "a.swift", "enum E {\n case a(_: Int)\n}\nfunc f(_: Int) {}\n", "E f"},
		{"macros", "a.swift", "@attached(member, names: named(a))\npublic macro M<T>(_ t: T) = #externalMacro(module: \"A\", type: \"B\")\nstruct S {\n #members(1)\n @Test func f() {}\n}\n", "M S f"},
	} {
		t.Run(c.about, func(t *testing.T) {
			f := parse(t, c.name, c.text)
			checkShape(t, f)
			var got []string
			for _, name := range names(f) {
				if name != "" {
					got = append(got, name[strings.LastIndexByte(name, '.')+1:])
				}
			}
			if strings.Join(got, " ") != c.want || f.Partial != "" {
				t.Errorf("got %v, partial %q; want %s", got, f.Partial, c.want)
			}
		})
	}
}

func TestSharedExtensions(t *testing.T) {
	for _, c := range []struct{ name, head, want string }{
		{"a.h", "@interface A : B\n", "objective-c"},
		{"a.h", "#ifdef __OBJC__\n@class A;\n#endif\n", "c"},
		{"a.h", "/**\n * @interface A\n */\n", "c"},
		{"a.m", "#import \"a.h\"\n", "objective-c"},
		{"a.m", "% Adds.\nfunction c = add(a, b)\n", "matlab"},
		{"lib/CMakeLists.txt", "", "cmake"},
		{"a.HEEX", "", "eex"},
		{"a.inc", "#define A 1\n", "c"},
		{"a.inc", "template <class T>\nT f();\n", "cpp"},
		{"a.inc", "#include \"a.h\"\n.macro push\n", "text"},
		{"a.inc", "CFLAGS = -O2\n", "text"},
	} {
		l := Detect(c.name, func() string { return c.head })
		if l == nil {
			l = DetectPlain(c.name)
		}
		if l.Name() != c.want {
			t.Errorf("%s with %q is in %s, want %s", c.name, c.head, l.Name(), c.want)
		}
	}
}

func TestXMLIsNotTypeScript(t *testing.T) {
	for text, want := range map[string]string{
		"<?xml version=\"1.0\" ?><!DOCTYPE TS><TS>": "a Qt translation, not TypeScript",
		"\n<!-- French -->\n<TS version=\"2.1\">":   "a Qt translation, not TypeScript",
		"<?xml version=\"1.0\"?>\n<tileset/>":       "XML, not TypeScript",
		"<any>window.a;":                            "",
		"const a = `<!DOCTYPE TS>`;":                "",
	} {
		got := ""
		if _, err := Detect("a.ts", nil).Convert(text); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestPlainExtensionsHaveOneLanguage(t *testing.T) {
	for title, extensions := range plainExtensions {
		for extension := range strings.FieldsSeq(extensions) {
			if l := Detect(extension, func() string { return "" }); l != nil {
				t.Errorf("%s is outlined as %s, so it is not plain", extension, l.name)
			}
			if other := DetectPlain(extension).Title; other != title {
				t.Errorf("%s is listed for both %s and %s", extension, title, other)
			}
		}
	}
}

// Preparing happens outside the parser's process, where nothing may panic.
func TestPreparingAnyRunOfWords(_ *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(`@ @end @interface protocol property import #import export module - + ( ) { } [ ] < > ; : :: , = & # //
		A b 3 "s" _ of let nonisolated nonsending context field as where suspend class NS_ENUM Q_OBJECT`)
	for range 20000 {
		text := ""
		for range 1 + random.IntN(12) {
			text += words[random.IntN(len(words))] + []string{" ", "\n", ""}[random.IntN(3)]
		}
		for _, name := range []string{"objective-c", "cpp", "kotlin", "swift"} {
			l := named(name)
			l.prepare(&editor{text: text, tokens: l.Tokens(text)})
		}
	}
}

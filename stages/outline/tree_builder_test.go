package outline

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// readBothWays returns the outlines from a built tree and from the grammar's. The
// first is nil if no tree is built, and the second if the grammar finds an error.
func readBothWays(t *testing.T, name, text string) (built, parsed *File) {
	t.Helper()
	l := Detect(name, func() string { return "" })
	if l.build == nil {
		return nil, nil
	}
	built, parsed = l.newFile(text), l.newFile(text)
	job := parseJob{Text: built.prepared().result(), Strict: true}
	found := walkBuiltTree(l, job)
	if found == nil || built.checkText() != nil {
		return nil, nil
	}
	built.complete(found)
	checkShape(t, built)
	found, err := parsed.parseInChild(job)
	if err != nil || found.Broken {
		return built, nil
	}
	parsed.complete(found)
	if !reflect.DeepEqual(built.Outline, parsed.Outline) {
		t.Errorf("%s: the built tree gives\n%.400s\nand the grammar's\n%.400s\nfor\n%.400s", name, describe(built.Outline), describe(parsed.Outline), text)
	}
	return built, parsed
}

// compareTrees reports whether a tree is built for a text. If so, the grammar must
// find no error in it, and give the same outline.
func compareTrees(t *testing.T, name, text string) (taken bool) {
	t.Helper()
	built, parsed := readBothWays(t, name, text)
	if built != nil && parsed == nil {
		t.Errorf("%s: only the grammar finds an error in\n%.400s", name, text)
	}
	return built != nil
}

// ordinaryJS and ordinaryTS hold each construct for which a tree is built.
var ordinaryJS = []string{
	`'use strict'; import a, { b as c, default as d } from "e"; import * as f from 'g'; import 'h'`,
	"export * as a from 'b'; export { c as d }; export { e } from 'f'\nexport default async function () {}",
	"const a = require('a').b, { c, d: [e = f, , ...g], ...h } = i // note\nlet j\nvar K = -.5 + `a${b}c${`d`}`",
	"export async function* f(a, { b } = {}, ...c) { yield* a; return }\nexport const g = async x => x, h = () => ({})",
	"@a.b(c) export class A extends B.c(d) { static { a() } static b = 1; #c = () => {}\n @d async *e() {} get f() {} [g]() {} 'h'() {} }",
	"module.exports = { a, b: function () {}, async c() {}, [d]: class {}, ...e, f: { g: () => 1 } }",
	"A.prototype.b = exports.c = function* d() {}; a ||= b >>> c; a >>= 1; a++\n--b",
	"if (a) { function b() {} } else c: for (let i = 0; i < 1; i++) continue c\nfor await (const [a] of b) {}\nfor (a in b);",
	"try { a() } catch ({ b }) { throw new C.d } finally {}\ndo a(); while (b)\nswitch (a) { case 1: break; default: b() }",
	"const app = express()\napp.get(BASE + '/a', a?.b?.[c]?.(d), (req, res) => {})\n;(function () { function a() {} }).call(this)",
	"const r = [{ path: '/a', handler: a ? /b/g : typeof c, method: ['get'] }]; const s = await store({ a() {} }), t = a`b${c}`",
	"describe('a', () => {\n  it('b', function () {})\n}); export default connect(a, undefined)(B); new.target, import.meta.url",
}

var ordinaryTS = []string{
	"import type { A } from 'a'; import { type B, c } from 'b'; import d = require('d'); export type { A } from 'a'; export = d",
	"export type A<T extends B = C, const U> = | { a: 1 } | B.C<D<E>>[] & keyof typeof f | -1 | `a${B}` | [a: 1, b?: 2, ...C[]]",
	"type A = B extends (infer C extends D)[] ? new () => void : E extends infer F extends G ? <T>(a: T) => a is T : never",
	"type A = { -readonly [K in B as C]-?: D[K] }\ntype E = { a?: 1, b<T>(this: T): asserts this is B }",
	"export default interface A<T> extends B, C<T> {\n  readonly a: 1\n  [k: string]: 2\n  (a): 3\n  new (): 4\n  get b(): 5\n}",
	"declare const enum A { B = 1, 'c', D }\ndeclare global { var a: 1 }\ndeclare module 'a' { export function b(): void }",
	"namespace A.B { export const c = 1 }\nexport namespace C {}\ndeclare namespace D { class E { f(): void } }",
	"export abstract class A<T> extends B<T> implements C, D { @a() private static readonly b?: T = c; d!: 1\n" +
		"  constructor(@e() public f: F, g?) {}\n  protected abstract i(): void; @j override async k<T>(): Promise<T> {} [l: string]: 1 }",
	"function f(a: 1): 2\nfunction f<T,>({ a }: A, ...b: B[]) {} // note\nconst g = async <T,>(a: T): Promise<T> => a! as T",
	"const a = { b() {} } satisfies A, c = d<E>(f).g<H>(), i = new J<K>(), l = m < n || o > p, q = r ? (s) : t; await using u = v",
	"const A = styled.a<{ b: 1 }>`c`, d = e<F>; try {} catch (g: unknown) {}; let h: unique symbol, i: typeof this.j",
}

const ordinaryJSX = "export const A = () => <a.b c-d='e' f={g} {...h} i>Text, 1 {j && <k />}<></></a.b>"

type namedText struct{ name, text string }

func ordinaryScripts() []namedText {
	scripts := []namedText{{"a.js", ordinaryJSX}, {"a.tsx", ordinaryJSX}}
	for _, text := range ordinaryJS {
		scripts = append(scripts, namedText{"a.js", text}, namedText{"a.ts", text})
	}
	for _, text := range ordinaryTS {
		scripts = append(scripts, namedText{"a.ts", text}, namedText{"a.tsx", text})
	}
	return scripts
}

func TestOrdinaryScriptsNeedNoGrammar(t *testing.T) {
	for _, script := range ordinaryScripts() {
		if !compareTrees(t, script.name, script.text+"\n") {
			t.Errorf("%s: %q is left to the grammar", script.name, script.text)
		}
	}
}

func TestOddScriptsAreLeftToTheGrammar(t *testing.T) {
	for _, text := range []string{
		"a b", "const a = `b", "const a = <A>b</A>", "const a = await b<C>()", "let a\n(b)", "class A { b() {}",
		"abstract\nclass A {}", "const a = 1 /*\n*/ const b = 2",
		"a = " + strings.Repeat("b => ", 100_000) + "c",
		"a = " + strings.Repeat("(b = ", 40) + "c" + strings.Repeat("): D => e", 40),
		strings.Repeat("module.exports = a(() => { ", 30) + strings.Repeat("; return {} })", 30),
	} {
		if walkBuiltTree(named("typescript"), parseJob{Text: text + "\n"}) != nil {
			t.Errorf("a tree is built for %.80q", text)
		}
	}
}

// Most of these edits make a syntax error. The parser may pass over a few that leave
// every declaration plain to see, such as a default value for a rest parameter.
func TestEditedScriptsAreReadAsByTheGrammar(t *testing.T) {
	scripts := ordinaryScripts()
	all := strings.Join(ordinaryJS, "\n") + "\n" + strings.Join(ordinaryTS, "\n") + "\n" + ordinaryJSX
	words := named("typescript").Tokens(all)
	random := rand.New(rand.NewPCG(3, 2))
	const edits = 5000
	var missed []string
	for range edits {
		script := scripts[random.IntN(len(scripts))]
		text := script.text + "\n"
		tokens := named("typescript").Tokens(text)
		first := random.IntN(len(tokens))
		start, end := tokens[first].Start, tokens[min(first+random.IntN(3), len(tokens)-1)].Start
		from := random.IntN(len(words) - 3)
		text = text[:start] + all[words[from].Start:words[from+random.IntN(4)].Start] + text[end:]
		if built, parsed := readBothWays(t, script.name, text); built != nil && parsed == nil {
			missed = append(missed, text)
		}
	}
	if len(missed) > edits/1000 {
		t.Errorf("only the grammar finds the errors in %q", missed)
	}
}

func FuzzScripts(f *testing.F) {
	for _, script := range ordinaryScripts() {
		f.Add(script.name == "a.js", script.text+"\n")
	}
	f.Fuzz(func(t *testing.T, isJS bool, text string) {
		name := "a.ts"
		if isJS {
			name = "a.js"
		}
		readBothWays(t, name, strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", "\n"))
	})
}

// A line break ends a statement after some words, and not after others.
func TestBrokenLinesAreReadAsByTheGrammar(t *testing.T) {
	for _, script := range ordinaryScripts() {
		for _, token := range named("typescript").Tokens(script.text) {
			readBothWays(t, script.name, script.text[:token.Start]+"\n"+script.text[token.Start:]+"\n")
		}
	}
}

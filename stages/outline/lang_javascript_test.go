package outline

import (
	"strings"
	"testing"

	"irisd/internal/record"
)

type declared struct{ file, text, want string }

// wantDeclared checks that each text parses whole and declares the names. A
// member has a ">" before its name for each level, and a function "()" after it.
func wantDeclared(t *testing.T, cases []declared) {
	t.Helper()
	for _, c := range cases {
		f := parse(t, c.file, c.text)
		var got []string
		for _, d := range f.Decls {
			name := strings.Repeat(">", d.Depth) + d.Name
			if d.Kind == record.Function && d.Syntax != RouteSyntax {
				name += "()"
			}
			if d.Name != "" && d.Kind != record.Import {
				got = append(got, name)
			}
		}
		if all := strings.Join(got, ", "); all != c.want || f.Partial != "" {
			t.Errorf("%s\ngot  %s\nwant %s\n%s", c.text, all, c.want, f.Partial)
		}
	}
}

func TestFunctionsInArgumentsAreMembers(t *testing.T) {
	wantDeclared(t, []declared{
		{"a.ts", "const useBag = create<Bag>()(devtools(persist((set) => ({ n: 0, add: () => set({}) }), { name: 'bag' })))", "useBag, >add()"},
		{"a.ts", "const useBag = create((set) => {\n  return { empty() {} }\n})", "useBag, >empty()"},
		{"a.ts", "const useBag = defineStore('bag', { state: () => ({}), actions: { add() {} } })", "useBag, >state(), >actions, >>add()"},
		{"a.ts", "const useBag = defineStore('bag', () => {\n  const n = ref(0)\n  function add() {}\n  return { n, add }\n})", "useBag, >n, >add()"},
		{"a.js", "const bag = createSlice({ reducers: { add: { prepare() {} } } })", "bag, >reducers, >>add, >>>prepare()"},
		{"a.js", "export default defineComponent({ methods: { find: debounce(function () {}) } })", "default, >methods, >>find()"},
		{"a.js", "export default { computed: { total() {} } }", "default, >computed, >>total()"},
		{"a.js", "new Vue({ mounted() {} }).$mount('#app')", ">mounted()"},
		{"a.ts", "const bags = router({ list: procedure.input(x).query(() => all) })", "bags, >list()"},
		{"a.js", "const sizes = bags.map((bag) => { const n = bag.n; return { n } })", "sizes"},
	})
}

func TestDefaultExports(t *testing.T) {
	wantDeclared(t, []declared{
		{"a.ts", "export default defineEventHandler(async (event) => { return { a: 1 } })", "default()"},
		{"a.ts", "export default withAuth(withLog(async function list(req) {}), { role: 1 })", "list()"},
		{"a.js", "module.exports = async (req, res) => res.end()", "module.exports()"},
		{"a.js", "export default defineConfig({ base: '/' })", "default"},
		{"a.d.ts", "declare module 'a' {\n  export default function (b: B): C\n}", "a, >default()"},
		{"a.js", "export default connect(pick)(Bag)", ""},
		{"a.js", "module.exports = { a, b: c, d: require('d') }", ""},
	})
}

func TestJavaScriptRoutes(t *testing.T) {
	wantDeclared(t, []declared{
		{"a.js", "app.post('/bags', auth, bags.create)\napp.use('/admin', admin)\napp.use(cors())\napp.get('port')", "POST /bags, USE /admin"},
		{"a.js", "router.route('/bags/:id')\n  .get(show)\n  .put(auth, (req, res) => {})", "GET /bags/:id, PUT /bags/:id"},
		{"a.ts", "const app = new Hono()\n  .get('/a', (c) => c.text(''))\n  .post('/b', (c) => c.text(''))", "app, >GET /a, >POST /b"},
		{"a.js", "module.exports = (app) => {\n  app.get('/a', list)\n}", "module.exports(), >GET /a"},
		{"a.js", "server.route([{ method: ['GET', 'put'], path: '/a', handler() {} }])", ">GET,PUT /a"},
		{"a.js", "async function plugin(f) {\n  f.route({ method: 'GET', url: '/a', handler })\n}", "plugin(), >GET /a"},
		{"a.js", "const r = createRouter({ routes: [{ path: '/a', component: A, children: [{ path: 'b', component: B }] }] })", "r, >routes, >>/a, >>>/a/b"},
		{"a.js", "function save(bag) {\n  api.post('/bags', bag)\n  $.get('/bags', () => {})\n}\nconst all = api.get('/bags', query)\nawait api.put('/bags', all)", "save(), all"},
		{"a.js", "import api from './api'\napi.get('/users', options)\napi.post('/users', user).then(show)\nnew Api().put('/a', b)", ""},
		{"a.js", "const instance = axios.create()\ninstance.get('/users', options)", "instance"},
		{"a.js", "const v1 = require('express').Router()\nv1.get('/a', list)", "v1, GET /a"},
		{"a.js", "import v1 from './server.js'\nv1.get('/a', list)", "GET /a"},
		{"a.js", "v1.get('/a', list)\nv1.put('/a', bagController.save)\nv1.post('/a', wrap(() => {}))\nfunction list() {}", "GET /a, PUT /a, POST /a, list()"},
		{"a.js", "server.get(['/a', '/b'], h)\nserver.route(['/c', '/d']).put(h)", "GET /a, GET /b, PUT /c, PUT /d"},
		{"a.js", "server.post(BASE + '/orders', h)\nserver.get('/' + v + '/a', h)\nserver.get(a + b, h)", "POST ${BASE}/orders, GET /${v}/a"},
		{"a.js", "const PATH = '/a'\napp.get(PATH, h)", "PATH, GET /a"},
		{"a.js", "const r = new Router()\nr.get('/a', h)\n  .del('/a/:id', remove)", "r, GET /a, DELETE /a/:id"},
	})
}

func TestFlowTypes(t *testing.T) {
	wantDeclared(t, []declared{
		{"a.js", "import typeof B from 'b'\nexport function f(a: ?string, b: (number, Array<B>) => void): Array<?B> {}", "f()"},
		{"a.js", "export opaque type Id: string = string\ntype P<+T> = {\n  +a: T,\n  ...Q,\n  ...\n}\nconst f = (p: P<>): Id => p.a", "Id, P, f()"},
		{"a.js", "class A<T: {}> extends B<T> {\n  +a: string => void;\n  static b: ?T;\n  c(d: {| e: 1 |}): boolean %checks {}\n}", "A, >a, >b, >c()"},
		{"a.js", "const keys = {\n  read(key: ?string): string {},\n}", "keys, >read()"},
		{"a.js", "function f(): Array<B<>> {}\nfunction g(): { ...B, a: 1 } {}", "f(), g()"},
		{"a.js", "declare export function f(string): void;\nmodule.exports = (f: any);", "f()"},
		{"a.js", "export component Button(label: string, 'data-a' as a: B) renders Node { return <b/>; }\ncomponent List<T>()\n  renders* Item {}", "Button(), List()"},
		{"a.js", "export hook useA(a: number): {b: 1} { return a; }\nhook useB() { return 1 }\nexport default hook useC() {}", "useA(), useB(), useC()"},
		{"a.js", "declare export component A(b: C);\ndeclare hook useD(E): void\nfunction f(): renders? A {}", "A(), useD(), f()"},
		{"a.js", "export enum Status { On, Off }\nenum Size of string { S = 's', ... }", "Status, Size"},
	})
}

func TestMembersWithoutSemicolons(t *testing.T) {
	wantDeclared(t, []declared{
		{"a.ts", "type F = {\n  (a: 1): A<B<C>>\n  // b\n  <T>(b: T): T[]\n  <const T>(c: T): void\n  (d: 1): 2\n}\nfunction f() {}", "F, f()"},
		{"a.ts", "class A {\n  a: string\n  in_stock = 1\n  instanceof_b = 2\n  in2() {}\n}", "A, >a, >in_stock, >instanceof_b, >in2()"},
		{"a.ts", "interface P {\n  name: 'a'\n  in: string\n  in_use(): void\n}", "P, >in_use()"},
		{"a.ts", "interface P {\n  a: X\n  instanceof(c: any): Y\n  in<T>(c: T): Y\n  as(c: any): Y\n  satisfies(c: any): Y\n}", "P, >instanceof(), >in(), >as(), >satisfies()"},
		{"a.ts", "class A {\n  a: (X | Y)\n  in(b, c) {}\n  d: X\n  instanceof = 1\n}", "A, >a, >in(), >d, >instanceof"},
		{"a.ts", "const a = b\n  instanceof (C || D)\nconst e = f\n  in(g)", "a, e"},
		{"a.tsx", "const A = () => (\n  <p>\n    {a}\n    <b>b</b>\n    <i />\n  </p>\n)", "A()"},
	})
}

package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// fake makes the body of a key, so that no key is written in this file.
func fake(alphabet string, n int) string {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	mixture  = capitals + "abcdefghijklmnopqrstuvwxyz0189"
)

// check puts value for each § in the form, and expects only that to be masked.
func check(t *testing.T, form, value string) {
	t.Helper()
	text, want := strings.ReplaceAll(form, "§", value), strings.ReplaceAll(form, "§", redacted)
	if got := Mask(text); got != want {
		t.Errorf("Mask(%q) = %q, want %q", text, got, want)
	}
}

func TestShapes(t *testing.T) {
	keys := []string{
		"sk-" + "ant-api03-" + fake(mixture+"-_", 95), "AKIA" + fake(capitals, 16), "SK" + fake(hexDigits, 32),
		"eyJ" + fake(mixture, 20) + ".eyJ" + fake(mixture, 300) + "." + fake(mixture, 43), "abc8Q~" + fake(mixture, 34),
	}
	for _, sh := range shapes {
		switch {
		case strings.HasSuffix(sh.prefix, "/"):
			check(t, `"https://hooks.`+sh.prefix+`§"`, fake(mixture, sh.minLength))
		case sh.prefix != "eyJ" && sh.body&lower != 0:
			keys = append(keys, sh.prefix+fake(mixture, sh.minLength))
		}
	}
	for _, key := range keys {
		for _, form := range []string{"§", `f("§")`, "// Use §.\n", `"a\n§\n"`} {
			check(t, form, key)
		}
	}
	check(t, `aws_secret_access_key = "§"`, fake(mixture+"/+", 40))
	check(t, `"AccountName=a;AccountKey=§;b=c"`, fake(mixture+"/+", 86)+"==")
	if got := Mask(`f("AKIA` + fake(capitals, 16) + `", "` + fake(mixture, 40) + `")`); got != `f("REDACTED", "REDACTED")` {
		t.Errorf("an AWS id and its key became %s", got)
	}
	check(t, `h = "Bearer §"`, fake(mixture, 30))
	check(t, `h = "Basic §"`, "YTpi"+"Y2Rl")
}

var forms = []string{
	`password = "§"`, `pwd := '§'`, `{"api_key": "§"}`, `'secret' => '§',`, `token = "§"`,
	`const PASSWORD: &'static str = "§";`, `var dbPass string = "§"`, `char password[] = "§";`,
	`def f(password: Optional[str] = "§"):`, `connect(user="a", password="§")`, `m["password"] = "§"`,
	`#define API_KEY "§"`, `setenv("DB_PASSWORD", "§", 1);`, `os.getenv("API_TOKEN", "§")`,
	`secret = os.getenv("S", "§")`, `process.env.SECRET || "§"`, `string Password { get; set; } = "§";`,
	`secret := []byte("§")`, `u.setPassword("§")`, `"{\"password\": \"§\"}"`, `password = """§"""`,
	"password =\n  \"§\" +\n  \"§\"", `if password == "§" {`, `mapOf("password" to "§")`,
	`user, password = "alice", "§"`, `r.SetBasicAuth("alice", "§")`, `credentials=('alice', '§')`, "SECRET=§ &&b",
	`host, password = "§", port = 1)`, `setPassword("§", "UTF-8")`,
	"export DB_PASSWORD=§\n", "PGPASSWORD=§ psql", "mysql --password=§ db", `: "${SECRET:-§}"`,
	"// password: §\n", "/* password=§*/", "  password: §\n", "<password>§</password>",
	`"postgres://app:§@db/x"`, `"app:§@tcp(db)/x"`, `"Server=a;Password=§;b=c"`,
	`"host=a password=§ b=c"`, `"/x?a=b&token=§&c=d"`, `"Authorization: Bearer §"`,
}

func TestNamedValues(t *testing.T) {
	for _, form := range forms {
		check(t, form, "hunter2")
		check(t, form, fake(mixture, 32))
	}
	for _, value := range []string{"required1", "text|9x", "pässw0rd", "^Xk2[9]q", "#hunter2", "max2024"} {
		check(t, `password = "§"`, value)
	}
	check(t, `passphrase = "§"`, "correct horse battery staple")
	check(t, `password = "§\"§\\"`, "p@$$")
	check(t, `"redis://:§@db"`, "p@ss#1")
}

func TestPrivateKeys(t *testing.T) {
	edge := func(word string) string { return "-----" + word + " RSA PRIVATE" + " KEY-----" }
	for _, gap := range []string{"\n", "\r\n", `\n`, "\\n\" +\n\t\"", "\n// ", "\n * ", "\\n\");\nb.append(\""} {
		join := func(lines ...string) string {
			return edge("BEGIN") + gap + strings.Join(lines, gap) + gap + edge("END")
		}
		text := join("MII"+fake(mixture, 61), "+"+fake(mixture+"+/", 63), "ab0=")
		if got, want := Mask(text), join(redacted, redacted, redacted); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check(t, `s.replace("`+edge("BEGIN")+`", theEmptyStringConstant).replace("`+edge("END")+`", "")`, "")
}

var ordinary = []string{
	`password = other`, `password = getPassword("db")`, `password = ""`, `f(password=password)`,
	`password = "${PASSWORD}"`, `password = f"{pw}"`, `apiKey = "<your key>"`, `secret = "%s"`, `PASSWORD=$1`,
	`apiKey = "OPENAI_API_KEY"`, `apiKey = "X-Api-Key"`, `ACCESS_TOKEN = "access_token"`, `token = "("`,
	`token = "identifier"`, `print("password: " + pw + "x")`, `password: "Enter your password"`,
	`// The password is checked first.`, `["password", "secret"]`, `x ? "password" : "text"`, `password: String`,
	"SECRET=new Secret()", "// token = 1*tchar",
	`"https://%s:%s@host"`, `"http://host:80/a@b"`, `"Bearer " + token`, `Basic authentication`, `task-runner-with-a-long-name`,
}

func TestOrdinaryCodeIsNotCopied(t *testing.T) {
	for _, text := range ordinary {
		check(t, text, "")
	}
	text := strings.Join(ordinary, "\n")
	if n := testing.AllocsPerRun(5, func() { Mask(text, "not in the text") }); n != 0 {
		t.Errorf("%v allocations, want none", n)
	}
}

func TestWhatDescribesASecretIsKept(t *testing.T) {
	for _, text := range []string{
		`password: "required|min:8"`, `'password' => 'bail|required|confirmed',`, `password: "required,min=8"`,
		`password: "varchar(255)"`, `'password' => 'hashed',`, `password: "new-password"`, `password: "must match"`,
		`password: "Passwort"`, `read.password("Password:")`, `password: "contraseña"`, `password: "密码"`, `password: "Пароль"`, `password: "mot de passe"`,
		`password: "^(?=.*\d).{8,}$"`, `password: "#password"`, `password: "input[name=password]"`, `"secret": "\u3299"`,
		`password: "at least 8 characters"`, `secret = "%s:%s:%d"`,
	} {
		check(t, text, "")
	}
}

func TestKnownValues(t *testing.T) {
	if got := Mask("a open-sesame short", "open-sesame", "short", "open-ses", redacted); got != "a REDACTED short" {
		t.Errorf("got %q", got)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range append(forms, ordinary...) {
		f.Add(strings.ReplaceAll(text, "§", "hunter2"), "")
	}
	f.Add("-----BEGIN PRIVATE"+" KEY-----\n"+fake(mixture, 64), "KEY-----")
	skeleton := func(text string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune("\"'`\r\n", r) {
				return r
			}
			return -1
		}, text)
	}
	f.Fuzz(func(t *testing.T, text, known string) {
		masked := Mask(text, known)
		if skeleton(masked) != skeleton(text) {
			t.Errorf("%q lost a quote or a line end: %q", text, masked)
		}
		if again := Mask(masked, known); again != masked {
			t.Errorf("%q became %q, then %q", text, masked, again)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat(strings.Join(ordinary, "\n")+"\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

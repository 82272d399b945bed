package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

// A secretForm is one way to write a secret. In a file of forms, each begins with
// a line of "==" and an extension. § stands for the value, and ① and ② for its
// halves. "telling" marks a form that shows even a plain word to be a secret.
type secretForm struct {
	extension, text string
	telling         bool
}

func readSecretForms(t *testing.T, name string) (forms []secretForm) {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(content), "\n== ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		extension, telling := strings.CutSuffix(heading, " telling")
		forms = append(forms, secretForm{extension, text + "\n", telling})
	}
	return forms
}

// secretValues makes one value of each kind. None is in this file, or real.
func secretValues(r *rand.Rand, telling bool) map[string]string {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	of := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(text)
	}
	hex := func(n int) string { return of(digits+"abcdef", n) }
	words := strings.Fields(`hunter dragon summer monkey shadow sunshine tiger falcon maple otter winter coffee purple rocket
		silver castle forest pepper orange wizard soccer phoenix thunder cookie ginger harbor lemon marble`)
	word := func() string { return words[r.IntN(len(words))] }
	title := func(w string) string { return strings.ToUpper(w[:1]) + w[1:] }
	values := map[string]string{
		"token":       of(lower+upper+digits, 32),
		"short token": of(lower, 1) + of(digits, 1) + of(lower+upper+digits, 8),
		"letters":     of(lower, 16),
		"hex":         hex(32),
		"base64":      of(lower+upper+digits+"+/", 42) + "==",
		"uuid":        strings.Join([]string{hex(8), hex(4), hex(4), hex(4), hex(12)}, "-"),
		"pin":         of(digits[1:], 6),
		"word, digit": word() + word() + of(digits, 1),
		"word, year":  title(word()) + "20" + of(digits, 2) + "!",
		"leet":        strings.NewReplacer("o", "0", "e", "3", "a", "@", "i", "1").Replace(title(word()) + word()),
		"generated":   of(upper, 1) + of(lower+digits, 2) + of("!@#%^*", 1) + of(lower+upper+digits+"!@#%^*", 8),
	}
	if telling {
		values["plain word"] = word() + word()
	}
	return values
}

// A plantedSecret is one value in one form. It has leaked if any of its traces has.
type plantedSecret struct {
	form        int
	kind, value string
	traces      []string
}

func tracesOf(kind, value, form string) []string {
	traces := []string{value}
	if strings.Contains(form, "①") {
		traces = []string{value[:len(value)/2] + `"`, value[:len(value)/2] + `\"`, value[:len(value)/2] + "'"}
	}
	if len(value) >= 16 && !strings.Contains(kind, "word") && kind != "leet" {
		for i := 0; i+10 <= len(value); i += 3 {
			traces = append(traces, value[i:i+10])
		}
	}
	return traces
}

// distinctWords shortens a text that is searched thousands of times.
func distinctWords(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,:\n", r) })
	slices.Sort(words)
	return " " + strings.Join(slices.Compact(words), " ") + " "
}

// holds ignores a PIN that chance has put into a longer number or a hash.
func holds(text, trace string) bool {
	if !strings.Contains(text, trace) {
		return false
	}
	return strings.Trim(trace, `0123456789"'\`) != "" || regexp.MustCompile(`[^\da-f.]`+regexp.QuoteMeta(trace)+`[^\da-f]`).MatchString(text)
}

// plant writes every form with every kind of value.
func plant(forms []secretForm) (files map[string]string, planted []plantedSecret) {
	r := rand.New(rand.NewPCG(1, uint64(len(forms))))
	files = map[string]string{}
	used := map[string]bool{}
	for n, form := range forms {
		for i, kind := range slices.Sorted(maps.Keys(secretValues(r, form.telling))) {
			value := secretValues(r, true)[kind]
			for used[value] {
				value = secretValues(r, true)[kind]
			}
			used[value] = true
			half := len(value) / 2
			text := strings.NewReplacer("§", value, "①", value[:half], "②", value[half:]).Replace(form.text)
			// A file this long gets an outline, and not its source, by default.
			comment := "//"
			if slices.Contains(strings.Fields("py rb sh yml yaml toml dockerfile mk"), form.extension) {
				comment = "#"
			}
			text += "\n\n" + strings.Repeat(comment+" Nothing more is said in this line of the file.\n", 12)
			files[fmt.Sprintf("form_%d/value_%d.%s", n, i, form.extension)] = text
			planted = append(planted, plantedSecret{n, kind, value, tracesOf(kind, value, form.text)})
		}
	}
	return files, planted
}

func (p plantedSecret) isIn(words string) bool {
	return slices.ContainsFunc(p.traces, func(trace string) bool { return holds(words, trace) })
}

// leakingForms returns how many forms let any value reach the model or the report.
func leakingForms(t *testing.T, forms []secretForm) int {
	files, planted := plant(forms)
	var sent, reported strings.Builder
	u := newUser(t, files)
	for _, strategy := range []string{"adaptive", "full"} {
		server := fakellm.New(t, fakellm.Analyst)
		u.env["IRISD_DB"] = filepath.Join(t.TempDir(), "irisd.db")
		u.ok(scanWith(server.URL, "--strategy", strategy)...)
		asked := map[string]bool{}
		for _, call := range server.Calls() {
			sent.WriteString(call.User)
			for _, f := range call.Files() {
				folder, _, _ := strings.Cut(f.Path, "/value_")
				asked[folder] = asked[folder] || folder != f.Path
			}
		}
		for n, form := range forms {
			if !asked[fmt.Sprint("form_", n)] {
				t.Errorf("%s asked nothing about, and so proves nothing of:\n%s", strategy, form.text)
			}
		}
		reported.WriteString(u.reportText())
	}
	wantText(t, reported.String(), "Nothing more is said in this line")

	sentWords, reportedWords := distinctWords(sent.String()), distinctWords(reported.String())
	leaking, values := map[int]bool{}, 0
	for _, p := range planted {
		toModel := p.isIn(sentWords)
		toReport := p.isIn(reportedWords)
		if toModel || toReport {
			leaking[p.form] = true
			values++
			t.Logf("%s %q leaks (model: %t, report: %t) from %q", p.kind, p.value, toModel, toReport, forms[p.form].text)
		}
	}
	t.Logf("%d of %d forms leak, and %d of %d values", len(leaking), len(forms), values, len(planted))
	return len(leaking)
}

func TestSecretsReachNeitherAModelNorAReport(t *testing.T) {
	for _, name := range []string{"secret_forms_first.txt", "secret_forms_second.txt"} {
		t.Run(name, func(t *testing.T) {
			forms := readSecretForms(t, name)
			if n := leakingForms(t, forms); n*100 > 3*len(forms) {
				t.Errorf("%d of %d forms leak, want at most 3%%", n, len(forms))
			}
		})
	}
}

// A telling form must be masked in the database too. Any other is masked only on its way out.
func TestSecretsInSettingsAndDocumentsDoNotLeak(t *testing.T) {
	for _, name := range []string{"secret_forms_settings_first.txt", "secret_forms_settings_second.txt"} {
		t.Run(name, func(t *testing.T) {
			forms := readSecretForms(t, name)
			files, planted := plant(forms)
			u := newUser(t, files)
			server := fakellm.New(t, fakellm.Analyst)
			u.ok(scanWith(server.URL, "--send-documents", "--strategy", "full")...)
			var requests strings.Builder
			for _, call := range server.Calls() {
				requests.WriteString(call.User)
			}
			places := map[string]string{
				"database": u.ok("kwic", "--regex", `\S+`, "--width", "400"),
				"report":   u.reportText(),
				"requests": requests.String(),
			}

			// The values that may be stored show that the search works. They are then set
			// aside, since one may contain another value by chance.
			for _, p := range planted {
				if forms[p.form].telling {
					continue
				}
				if p.kind == "hex" && !p.isIn(places["database"]) {
					t.Errorf("the search of the database misses %q, and so proves nothing", p.value)
				}
				places["database"] = strings.ReplaceAll(places["database"], p.value, "")
			}

			leaking := map[int]bool{}
			leaked := map[string]bool{}
			for place, text := range places {
				wantText(t, text, "REDACTED")
				words := distinctWords(text)
				for _, p := range planted {
					if (forms[p.form].telling || place != "database") && p.isIn(words) {
						leaking[p.form] = true
						leaked[p.value] = true
						t.Errorf("%s %q is in the %s, from %q", p.kind, p.value, place, forms[p.form].text)
					}
				}
			}
			t.Logf("%d of %d forms leak, and %d of %d values", len(leaking), len(forms), len(leaked), len(planted))
		})
	}
}

func TestFilesOfCredentialsAreNotStored(t *testing.T) {
	u := newUser(t, map[string]string{
		".env.production":    "DOOR=swordfish\n",
		"config/secrets.yml": "door: swordfish\n",
		"deploy/robot.json":  `{"type": "service_account", "private_key": "x", "client_id": "swordfish"}`,
		"secrets.py":         "door = 'open'\n",
	})
	u.ok("scan")
	found := u.ok("kwic", "--regex", "swordfish|open")
	wantText(t, found, "secrets.py")
	wantWithout(t, "the database", found, ".env.production", "secrets.yml", "robot.json")
}

func TestHarmlessLinesStayInStoredSource(t *testing.T) {
	u := newUser(t, map[string]string{"rules.js": "export const rules = {\n  password: \"required|min:8\",\n};\n"})
	u.ok("scan")
	wantText(t, u.ok("kwic", "password"), "required|min:8")
}

func TestAMaskedLineIsSaidToBeSentInPart(t *testing.T) {
	u, server := newUser(t, map[string]string{"a.py": "def enter():\n    return knock('hunter2')\n"}), fakellm.New(t, fakellm.Analyst)
	printed := u.ok(scanWith(server.URL, "--dry-run", "--print-prompts")...)
	u.ok(scanWith(server.URL)...)
	for _, text := range []string{printed, server.Calls()[0].User} {
		if wantText(t, text, "knock('REDACTED')"); strings.Contains(text, "hunter2") {
			t.Errorf("the password is in:\n%s", text)
		}
	}
	wantText(t, u.ok("prompt", "sent", "a.py:2"), "in part:", "knock('REDACTED')")
}

package secret

import (
	"strings"
	"testing"
)

var settingForms = []string{
	"password: §", "db:\n  pass: § # for now\n", "token: §\r\n", "a.b.password=§", "password = §", "api_key: &key §",
	"password: |\n  §\n  §\nuser: ann", "password: >-\n  §\n", "password:\n  §\nuser: ann", "api_keys:\n- §\n- '§'\nhosts:\n- alpha",
	`api_keys = ["§", "§"]`, "db: {user: ann, password: §}", `- "DB_PASSWORD=§"`, "# password: §", "+  token: §",
	"- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: localhost", "- value: §\n  name: DB_PASSWORD",
	"data:\n  url: §\n  file: |\n    §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: quick\n",
	"ENV DB_PASSWORD §", "ENV HOST=db DB_PASSWORD=§ PORT=1", "ARG TOKEN=§", "PASSWORD ?= §", "requirepass §",
	"<password>§</password>", "<db.password>\n  §\n</db.password>", "<secret><![CDATA[§]]></secret>",
	`<add key="ApiKey" value="§"/><add key="Mode" value="quick"/>`, `<property name="password">§</property>`,
	"<key>Password</key>\n<string>§</string>", `"Db": "Server=db;User Id=sa;Password=§;Encrypt=true"`,
	"variable \"db_password\" {\n  type = string\n  default = \"§\"\n}", "password = <<EOT\n§\nEOT\nuser = ann",
	"INSERT INTO users (name, password) VALUES ('ann', '§'), (f(1, 2), '§');", "CREATE USER ann IDENTIFIED BY '§';",
	"- --password\n- §\n- --token\n- --quiet", `{"adminPassword": {"value": "§"}}`, "# A\n| User | Password |\n|:--|--:|\n| ann | `§` |",
	"mysql -u root -p§ shop", "PGPASSWORD=§ psql -h db", "**Password:** §", "Set `password: §` there.",
}

func TestValuesInSettingsAreMasked(t *testing.T) {
	for _, form := range settingForms {
		text := strings.ReplaceAll(form, "§", "swordfish")
		want := strings.ReplaceAll(form, "§", redacted)
		for _, style := range []Style{Settings, Prose} {
			if got := style.Mask(text); got != want {
				t.Errorf("%q became %q, want %q", text, got, want)
			}
		}
	}
}

func TestHarmlessSettingsStay(t *testing.T) {
	for _, text := range []string{
		"password: ${DB_PASSWORD}", "token: ${{ secrets.TOKEN }}", "password: $DB_PASSWORD", "password: <%= ENV['PW'] %>",
		"password: {{ .Values.password }}", "password: !Ref Password", "password: *shared", "PASSWORD = $(shell cat file)",
		"password: true", "password:\nuser: ann", "password: /run/secrets/db", "private_key: certs/server.pem",
		`"password": "Password"`, `"password": "Mot de passe"`, "password: Пароль", "forgot_password: Vergessen",
		"password:\n  type: string\n  minLength: 8", "password VARCHAR(255) NOT NULL,", "password text,", "password = var.db_password",
		"UPDATE users SET\n  password = new_password,", "id-token: write", "secrets: inherit", "secrets:\n  - db_password",
		`"registry-auth-token": "^5.0.2"`, "existingSecret: shop", "secretKeyRef:\n  name: db-secret\n  key: password",
		"secret: build lint\n\tgo run .", "- name: DB_PASSWORD\n- value: quick", "password = request.form['password']",
		"Password: the one that you chose.", "It fails if the password is incorrect.", "restic --insecure-no-password init",
		"--password    the password to use", "<input name=\"password\">\n<input type=\"submit\" value=\"Register\">",
	} {
		for _, style := range []Style{Settings, Prose} {
			if got := style.Mask(text); got != text {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestCodeIsStoredWithoutTheRulesForSettings(t *testing.T) {
	const text = "login(\n  password: swordfish\n)"
	for _, style := range []Style{Code, CodeWithJSX, Shell} {
		if got := style.Mask(text); got != text {
			t.Errorf("got %q", got)
		}
	}
}

func TestDocumentsLeaveReadable(t *testing.T) {
	commit := fake(hexDigits, 40)
	for _, text := range []string{
		"uses: actions/checkout@v4", "uses: docker/login-action@" + commit, "See https://example.com/app/commit/" + commit,
		"[Install](https://example.com/nvm#installing)", "color: #404040", "Built with RabbitMQ, Npgsql and Sphinx.",
		`"desc1": "text"`, `ports: ["8761:8761"]`, `<p class="text-neutral-500">&#xf111;</p>`,
	} {
		for _, name := range []string{"a.md", "a.yml"} {
			if got := MaskSource(name, text); got != text {
				t.Errorf("%s: %q became %q", name, text, got)
			}
		}
	}
}

func FuzzSettings(f *testing.F) {
	for i, form := range settingForms {
		f.Add(strings.ReplaceAll(form, "§", "swordfish"), uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		masked := []Style{Settings, Prose, PlainSource}[n%3].Mask(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q lost a line: %q", text, masked)
		}
		MaskSource([]string{"a.yml", "a.md", "a.qml"}[n%3], text)
	})
}

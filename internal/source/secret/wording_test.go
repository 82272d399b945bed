package secret

import (
	"strings"
	"testing"
)

func wantStored(t *testing.T, style Style, value string, forms ...string) {
	t.Helper()
	for _, form := range forms {
		text := strings.ReplaceAll(form, "§", value)
		want := strings.ReplaceAll(form, "§", redacted)
		if got := style.Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestPasswordsAfterLabelsAndPrefixesAreMasked(t *testing.T) {
	for _, style := range []Style{Settings, Prose} {
		for _, value := range []string{"swordfishy", "Zq65xKp9vW"} {
			wantStored(t, style, value,
				`password: "{noop}§"`, "spring.security.user.password={noop}§", "userPassword: {SSHA}§", "VALUES ('ann', '{bcrypt}§')",
				"- **API key**: §", "- API key: §", "1. **Admin password:** `§` (change it)", "> API key: **§**", "api key: §",
				"# A\n| Service | API key |\n|--|--|\n| maps | § |",
				"NEO4J_AUTH: neo4j/§", "- NEO4J_AUTH=neo4j/§", `PROXY_AUTH="ann:§"`,
				"SET PASSWORD FOR 'a'@'h' = '§';", "set password for ann = PASSWORD('§');", "mysqladmin -u root password §",
				"encrypt:\n  key: §", "jwt:\n  issuer: shop\n  key: '§'", "[encryption]\nkey = §", "encrypt.key=§",
				"Log in with admin / §.", "Sign in to Grafana as `ann@example.com` / `§`.", "The credentials are admin/§",
				"Use the username ann and password §.", "Set the password to `§`.", "create user ann identified by §;")
		}
		wantStored(t, style, "Zq01xKp9vW", "Log in with ann / §.", "maps:\n  key: §")
	}
}

func TestSentencesStay(t *testing.T) {
	for _, style := range []Style{Settings, Prose, PlainSource} {
		wantStored(t, style, "",
			"the ID which we pass to `Repo.update_all`.", "Give the token to `verify` first.", "a user identified by that ID",
			"Rows are identified by name.", "and no password is set.", "The password is stored.", "Use the --password flag here.",
			"Sign in with Google / GitHub.", "Log in with OAuth2 / OIDC.", "- API key: required", "- API key: see the next page",
			"- Sort key: name", "cache:\n  key: modules", "NEO4J_AUTH: none", "SSO_AUTH=https://example.com/sso", "password: '{name}'",
			"path: {sha}.json", "let token: AuthToken")
	}
}

func TestPlainSourceKeepsItsExpressions(t *testing.T) {
	wantStored(t, PlainSource, "",
		"Item {\n  token: sessionToken\n}", "  password: String!\n  token: AuthToken\n", "login(password: String!, token: ID)",
		"get_by(Token, token: :crypto.hash(:sha256, token))", "<%= a %>(%{password: too_long})", "%{token: ^hashed_token}",
		"  password: field2.text\n", "  secret:\n    other\n", "  apiKeys: [first, second]", "this.password=value;",
		"<%= a %>\nhash = f()\n  password: hash\n")
	wantStored(t, PlainSource, "Zq65xKp9vW", "  token: §\n")
	wantStored(t, PlainSource, "swordfish", `  token: "§"`, "set DB_PASSWORD=§", "// password: §", "mysql -p§ shop",
		`open("Server=db;Password=§")`, "host: <%= host %>\npassword: §\n")
}

func TestAnEncodedPasswordInCodeIsStoredButDoesNotLeave(t *testing.T) {
	const text = `user.password("{noop}swordfishy");`
	wantStored(t, Code, "", text)
	if got := MaskText(text); strings.Contains(got, "swordfishy") {
		t.Errorf("got %q", got)
	}
}

func TestNamesOfToolsLeave(t *testing.T) {
	const text = "Has servers and mvnw, gradlew, pnpm and kubectl."
	if got := MaskText(text); got != text {
		t.Errorf("got %q", got)
	}
}

package role

import (
	"strings"
	"testing"
)

func TestCredentialFilesAreToldByName(t *testing.T) {
	const held = `.env api/.env.production .ENV.local .env-test .env.bak .env~ prod.env app.env.local .envrc .netrc _netrc .npmrc
		.pypirc id_rsa keys/id_ed25519_work deploy_rsa ssh_host_ecdsa_key .ssh/anything tls/server.key example.com.key a.pem
		release.keystore a.p12 .aws/credentials .docker/config.json .kube/config kubeconfig kubeconfig.yaml prod.kubeconfig
		service-account.json serviceAccountKey.json app-firebase-adminsdk-x1.json client_secret_1.apps.json credentials.json
		config/credentials.yml.enc .cargo/credentials.toml gcp-credentials.json config/secrets.yml secrets.json secrets.prod.yaml
		.streamlit/secrets.toml config/master.key terraform.tfstate terraform.tfstate.backup prod.auto.tfvars a.tfvars.json
		.htpasswd auth.json .bash_history .zsh_history .psql_history locales/.env i18n/service-account.json locales/secret.key .secrets/lang/auth.json`
	const others = `secrets.py credentials.go secret.rb credentials.h Secrets.vue secrets.tf secrets.sh docs/secrets.md .env.d.ts
		env.ts .env.example .env.local.sample example.env .env.dist secrets.example.yml terraform.tfvars.example id_rsa.pub
		.ssh/id_rsa.pub config.json kube/config.go auth.go key.go serviceaccount.yaml external-secrets.yaml bin/secrets
		history.txt .environment.rb keystore.go app.env.ts locales/en/auth.json config/locales/passwords.en.yml
		lang/de/passwords.yml src/i18n/fr/secrets.json`
	for file := range strings.FieldsSeq(held) {
		if !HoldsCredentials(file) {
			t.Errorf("%s would be read", file)
		}
	}
	for file := range strings.FieldsSeq(others) {
		if HoldsCredentials(file) {
			t.Errorf("%s would not be read", file)
		}
	}
}

func TestCredentialsAreToldByContent(t *testing.T) {
	const key = "-----BEGIN RSA PRIVATE" + " KEY-----\nAAAA\n"
	const certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
	for text, want := range map[string]bool{
		key:                                true,
		certificate + key:                  true,
		"PuTTY-User-Key-File-3: ssh-rsa\n": true,
		`{"type": "service_account", "private_key": "x"}`:                      true,
		"apiVersion: v1\nkind: Config\nusers:\n- user:\n    token: abc\n":      true,
		"apiVersion: v1\nkind: ConfigMap\ndata:\n  token: abc\n":               false,
		"# Keys\n\n" + `{"type": "service_account", "private_key": "x"}` + key: false,
		"const key = `" + key + "`":                                            false,
		certificate:                                                            false,
	} {
		if got := IsCredential(text); got != want {
			t.Errorf("IsCredential(%q) = %t", text, got)
		}
	}
}

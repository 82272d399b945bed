package role

// This file tells the files that exist to hold keys or passwords.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/text/lazy"
)

// The lists are in lower case.
const (
	credentialNames = " .envrc .flaskenv .dev.vars .netrc _netrc .authinfo .npmrc .pypirc .pgpass pgpass.conf .my.cnf .mylogin.cnf" +
		" .htpasswd htpasswd .htdigest .git-credentials .gitcookies .dockercfg .dockerconfigjson .s3cfg .boto .passwd-s3fs" +
		" .vault-token .vault_pass .vault-pass .vault_password .terraformrc terraform.rc .sentryclirc .erlang.cookie .msmtprc" +
		" .fetchmailrc .smbcredentials rclone.conf auth.json .auth.json token.json accesstokens.json local.settings.json" +
		" key.properties keystore.properties signing.properties .histfile .rhistory fish_history consolehost_history.txt "
	credentialExtensions = " .env .pem .key .p8 .p12 .pfx .pkcs8 .pkcs12 .pk8 .ppk .jks .jceks .bks .keystore .keytab .kdbx .kdb .snk" +
		" .ovpn .tfstate .tfvars .kubeconfig .htpasswd .secret .secrets .credentials .publishsettings "
	// These are credentials only in their folder.
	credentialPaths = " .docker/config.json .kube/config .aws/config .bundle/config gh/hosts.yml .m2/settings.xml" +
		" .m2/settings-security.xml .gradle/gradle.properties etc/shadow "
	credentialFolders = " .ssh .gnupg .secrets "

	// Among translations, a name such as auth.json or passwords.yml is that of a page.
	translationFolders = " locale locales _locales lang langs languages i18n l10n intl translation translations messages "
	vagueNames         = " auth token password passwords secret secrets credentials "

	// settingsExtensions tell secrets.yml from secrets.py and secrets.md.
	settingsExtensions = " .json .yml .yaml .toml .ini .cfg .conf .config .properties .xml .txt .csv .db .enc .xcconfig .plist "
	// sourceExtensions tell .env.d.ts and .env.md from .env.production.
	sourceExtensions = " .ts .mts .cts .js .mjs .cjs .py .rb .php .go .md "
	backupExtensions = " .bak .backup .old .orig .save .swp "
	exampleWords     = " example examples sample template tmpl tpl dist schema "
)

var (
	sshKeyName = lazy.Regexp(`^(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|ssh_host_\w+_key|[\w-]+_(?:rsa|ed25519)|\.\w+_history)$`)
	// telling matches a name without its extension, such as secrets.production.
	telling = lazy.Regexp(`^\.?(?:secrets?|credentials|creds|passwords|kubeconfig|client_secrets?(?:_.*)?)(?:\.[\w.-]+)?$` +
		`|[._-](?:credentials|kubeconfig)$|\.(?:secrets|tfstate|tfvars)(?:\.\d+)?$`)
	serviceAccountName = lazy.Regexp(`(?:service[_-]?account(?:[_-]?key)?|-adminsdk-.*)\.json$`)
)

// HoldsCredentials reports whether a file's path shows that it exists to hold keys
// or passwords. Such a file is never read. An example of one, such as .env.example,
// is not counted.
func HoldsCredentials(file string) bool {
	folders, name := path.Split(strings.ToLower(strings.TrimSuffix(file, "~")))
	if isListed(backupExtensions, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	extension := path.Ext(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	switch {
	case isListed(credentialExtensions, extension) && extension != ".env":
		return true
	case anyListed(exampleWords, words), isListed(sourceExtensions, extension), isTranslation(folders, name):
		return false
	case isListed(credentialNames, name), isListed(credentialPaths, path.Base(folders)+"/"+name), isEnvFile(name):
		return true
	case anyListed(credentialFolders, strings.Split(folders, "/")):
		return extension != ".pub" && extension != ".sh"
	case isListed(settingsExtensions, extension):
		return telling().MatchString(strings.TrimSuffix(name, extension)) || serviceAccountName().MatchString(name)
	}
	// A program may be called bin/secrets.
	hasNoExtension := extension == "" || extension == name
	return hasNoExtension && path.Base(folders) != "bin" && (telling().MatchString(name) || sshKeyName().MatchString(name))
}

// isTranslation knows locales/en/auth.json and config/locales/passwords.en.yml.
func isTranslation(folders, name string) bool {
	subject, _, _ := strings.Cut(name, ".")
	parents := strings.Split(folders, "/")
	return isListed(vagueNames, subject) && isListed(settingsExtensions, path.Ext(name)) &&
		anyListed(translationFolders, parents) && !anyListed(credentialFolders, parents)
}

// isEnvFile knows .env, .env.local, .env-test, .envrc.local, prod.env and app.env.local.
func isEnvFile(name string) bool {
	return path.Ext(name) == ".env" || slices.ContainsFunc([]string{".env.", ".env-", ".env_", ".envrc."}, func(start string) bool {
		return strings.HasPrefix(name, start)
	}) || strings.HasSuffix(name, ".env.local")
}

func anyListed(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isListed(list, word) })
}

var (
	// A key file may open with certificates, or with the attributes that openssl prints.
	keyFileStart = lazy.Regexp(`^\s*(?:-{4,5} ?BEGIN |Bag Attributes|Key Attributes)`)
	keyStart     = lazy.Regexp(`^\s*(?:PuTTY-User-Key-File-\d|(?:#.*\n)*AGE-SECRET-KEY-1)`)
	accountType  = lazy.Regexp(`"type"\s*:\s*"(?:service_account|authorized_user)"`)
	kubeUser     = lazy.Regexp(`(?m)^ +(?:client-key-data|token): *\S`)
)

// IsCredential reports whether a text is a private key, the key of a service account
// or a kubeconfig, whatever its file is called. Code or a document that only quotes
// one is not, and is left to the masking.
func IsCredential(text string) bool {
	const maxAccountSize = 8 << 10
	switch {
	case keyFileStart().MatchString(text):
		return strings.Contains(text, "PRIVATE KEY")
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return len(text) <= maxAccountSize && accountType().MatchString(text) &&
			(strings.Contains(text, `"private_key"`) || strings.Contains(text, `"refresh_token"`))
	case strings.HasPrefix(text, "apiVersion:"):
		return strings.Contains(text, "\nkind: Config\n") && kubeUser().MatchString(text)
	}
	return keyStart().MatchString(text)
}

package main

import (
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func TestAConfiguredKeyStaysWithItsServer(t *testing.T) {
	const paired = "model = 'openai:m'\nbase_url = 'USUAL'\napi_key_env = 'OPENAI_API_KEY'"
	for _, c := range []struct {
		file, variables, flags string
		sent                   bool
	}{
		{paired, "", "", true},
		{paired, "", "--base-url USUAL/ --model openai:larger", true},
		{paired, "", "--base-url OTHER --api-key-env OPENAI_API_KEY", true},
		{paired, "", "--base-url OTHER", false},
		{paired, "", "--model anthropic:m", false},
		{paired, "IRISD_BASE_URL=OTHER", "", false},
		{"model = 'openai:m'\napi_key_env = 'OPENAI_API_KEY'", "", "--base-url OTHER", false},
		{"", "IRISD_BASE_URL=USUAL IRISD_API_KEY_ENV=OPENAI_API_KEY", "--model openai:m", true},
		{"", "IRISD_BASE_URL=USUAL IRISD_API_KEY_ENV=OPENAI_API_KEY", "--model openai:m --base-url OTHER", false},
	} {
		u := newUser(t, shop)
		delete(u.env, "IRISD_API_KEY_ENV")
		usual, toUsual := denyingServer(t)
		other, toOther := denyingServer(t)
		urls := strings.NewReplacer("USUAL", usual, "OTHER", other)
		u.configure(urls.Replace(c.file))
		for variable := range strings.FieldsSeq(urls.Replace(c.variables)) {
			name, value, _ := strings.Cut(variable, "=")
			u.env[name] = value
		}
		u.run(exitFailed, strings.Fields("scan "+urls.Replace(c.flags))...)
		if received := toUsual() + toOther(); received == "" || strings.Contains(received, fakellm.Key) != c.sent {
			t.Errorf("%+v: the servers received %.300q", c, received)
		}
	}
}

package httpapi

import (
	"encoding/base64"
	"net"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func TestOnlyLoopbackWithoutAKey(t *testing.T) {
	for address, loopback := range map[string]bool{
		"127.0.0.1:1": true, "127.8.8.8:1": true, "[::1]:1": true, "localhost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "example.test:1": false, "localhost.example.test:1": false,
	} {
		if _, err := checkAddress(address, ""); (err == nil) != loopback {
			t.Errorf("%s without a key: %v", address, err)
		}
		if _, err := checkAddress(address, testKey); err != nil {
			t.Errorf("%s with a key: %v", address, err)
		}
	}
	// No such port exists, so nothing is bound even if the check is missing.
	if _, err := Listen("0.0.0.0:99999", ""); err == nil || !strings.Contains(err.Error(), "IRIS_API_KEY") {
		t.Errorf("Listen: %v", err)
	}
	listener, err := Listen("127.0.0.1:0", "")
	f := newFixture(t, nil)
	f.must(err)
	if err := f.Serve(t.Context(), posingAsPublic{listener}); err == nil || !strings.Contains(err.Error(), "IRIS_API_KEY") {
		t.Errorf("Serve: %v", err)
	}
}

type posingAsPublic struct{ net.Listener }

func (posingAsPublic) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 1} }

func TestEveryRouteButHealthNeedsTheKey(t *testing.T) {
	f := newFixture(t, nil, withKey)
	for _, r := range append(f.routes(), route{pattern: "GET /unknown"}, route{pattern: "GET /health/../metrics"}) {
		status := 401
		if r.pattern == "GET /health" || r.pattern == "GET /api/iris/health" {
			status = 200
		}
		f.do(r.pattern, "").want(status)
	}
	for key, status := range map[string]int{testKey: 200, "": 401, testKey[:5]: 401, testKey + "x": 401} {
		f.do(metricsRoute, "", "X-Api-Key", key).want(status)
		f.do(metricsRoute, "", "Authorization", "bearer "+key).want(status)
		f.do(metricsRoute, "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("anyone:"+key))).want(status)
	}
	f.do(metricsRoute, "").wantHeader("WWW-Authenticate", `Basic realm="irisd", charset="UTF-8"`)
}

func TestHosts(t *testing.T) {
	allow := func(c *Config, _ *limits) { c.AllowHosts = []string{"Iris.Example.Test"} }
	open, keyed := newFixture(t, nil, allow), newFixture(t, nil, allow, withKey)
	for host, want := range map[string][2]int{
		"localhost": {200, 200}, "LOCALHOST.:1": {200, 200}, "127.0.0.1:1": {200, 200}, "[::1]:1": {200, 200}, "iris.example.test:443": {200, 200},
		"192.0.2.1:1": {403, 200}, "0.0.0.0:1": {403, 200},
		"": {403, 403}, "example.test": {403, 403}, "localhost.example.test": {403, 403}, "127.0.0.1.example.test:1": {403, 403},
	} {
		open.do(metricsRoute, "", "Host", host).want(want[0])
		keyed.do(metricsRoute, "", "Host", host, "X-Api-Key", testKey).want(want[1])
	}
}

func TestPagesElsewhereNeitherReadNorSpend(t *testing.T) {
	f := newFixture(t, fakellm.Analyst, func(c *Config, _ *limits) { c.AllowOrigins = []string{"https://code.example.test"} })
	for _, origin := range []string{"https://github.com", "null", "http://localhost:1", "http://code.example.test", "https://code.example.test.other.test"} {
		f.do(analyzeRoute, analyzeBody("a.py", "", cart), "Origin", origin, "Content-Type", "text/plain").want(403)
		f.do("GET /api/v1/stats", "", "Origin", origin).want(403).wantHeader("Access-Control-Allow-Origin", "")
		f.do("OPTIONS /api/iris/analyze", "", "Origin", origin, "Access-Control-Request-Method", "POST").want(403)
	}
	for destination, status := range map[string]int{"script": 403, "iframe": 403, "image": 403, "document": 200} {
		f.do("GET /api/v1/stats", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", destination).want(status)
	}
	f.do(analyzeRoute, analyzeBody("a.py", "", cart), "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document").want(403)
	if calls := len(f.model.Calls()); calls != 0 {
		t.Errorf("%d calls, want none", calls)
	}
	f.do(analyzeRoute, analyzeBody("a.py", "", cart), "Origin", "http://localhost:7777", "Sec-Fetch-Site", "same-origin").want(200)
}

func TestAllowedOrigin(t *testing.T) {
	const origin = "https://code.example.test"
	f := newFixture(t, nil, withKey, func(c *Config, _ *limits) { c.AllowOrigins = []string{"https://Code.example.test:443/"} })
	f.do("OPTIONS /api/iris/analyze", "", "Origin", origin, "Access-Control-Request-Method", "POST").want(204).
		wantHeader("Access-Control-Allow-Origin", origin).
		wantHeader("Access-Control-Allow-Headers", "Authorization, Content-Type, X-Api-Key").
		wantHeader("Access-Control-Allow-Credentials", "")
	for key, status := range map[string]int{testKey: 200, "": 401} {
		f.do("GET /api/v1/stats", "", "Origin", origin, "Sec-Fetch-Site", "cross-site", "X-Api-Key", key).want(status).
			wantHeader("Access-Control-Allow-Origin", origin).wantHeader("Vary", "Origin")
	}
}

func TestWrongConfiguration(t *testing.T) {
	for _, config := range []Config{
		{AllowOrigins: []string{"*"}}, {AllowOrigins: []string{"null"}}, {AllowOrigins: []string{""}}, {AllowOrigins: []string{"https://a.test/b"}},
		{AllowHosts: []string{"*.a.test"}}, {AllowHosts: []string{"https://a.test"}}, {AllowHosts: []string{""}}, {DailyCost: -1}, {DailyTokens: -1},
	} {
		if _, err := New(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

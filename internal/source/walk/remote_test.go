package walk

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/gittest"
)

const secret = "s3cret"

func TestRootOf(t *testing.T) {
	const malformed, refused = "(malformed URL)", "(refused URL)"
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("me@here:dir", 0o755))
	for _, path := range []string{"", ".", "me@here:dir", "no/such", "./a:b", `C:\src`, "node_modules/@x/y"} {
		if IsRemote(path) || RootOf(path) != path {
			t.Errorf("%q is taken for the URL %q", path, RootOf(path))
		}
	}
	for target, want := range map[string]string{
		"HTTPS://me:s3cret@Host.invalid:443/a/B.git/": "https://host.invalid/a/B.git",
		"http://s3cret@[::1]:81/a?token=s3cret#x":     "http://[::1]:81/a",
		"https://me:s3@cret@host.invalid/a":           "https://host.invalid/a",
		"ssh://git:s3cret@host.invalid:22/a":          "ssh://host.invalid/a",
		"git@host.invalid:a/b.git":                    "ssh://host.invalid/a/b.git",
		"git://host.invalid/a":                        "git://host.invalid/a",
		"file://localhost/a b/c@d/":                   "file:///a%20b/c%40d",
		"ftp://me:s3cret@host.invalid/a":              "ftp://host.invalid/a",
		"ext::helper s3cret":                          refused,
		"helper::https://me:s3cret@host.invalid":      refused,
		"https://me:s3/cret@host.invalid/a":           malformed,
		"https://s3cret/@host.invalid/a":              malformed,
		"https://me:1#s3cret@host.invalid/a":          malformed,
		"https://me:s3cret%zz@host.invalid/a":         malformed,
		"https://me:s3cret%0A@host.invalid/a":         malformed,
		"https://me:s3cret":                           malformed,
		"https:/host.invalid/a":                       malformed,
		"https//me:s3cret@host.invalid/a":             malformed,
		" https://me:s3cret@host.invalid/a":           malformed,
		"me:s3cret@host.invalid/a":                    malformed,
		"ssh://-v/a":                                  malformed,
		"-v@host.invalid:a":                           malformed,
		"host.invalid:-v":                             malformed,
	} {
		if got := RootOf(target); got != want || !IsRemote(target) || RootOf(got) != got {
			t.Errorf("RootOf(%q) = %q, want %q", target, got, want)
		}
	}
	// Without a cache folder, nothing is fetched even if a guard fails.
	expectRefusal(t, "ext::helper s3cret", "", "", "transport is not allowed")
	expectRefusal(t, "helper://me:s3cret@127.0.0.1/a", "", "", "transport is not allowed")
	expectRefusal(t, "https://me:s3cret/@127.0.0.1/a", "", "", "percent-encode")
}

func TestMirrorFollowsItsRemote(t *testing.T) {
	gittest.Isolate(t)
	top, cache := t.TempDir(), t.TempDir()
	url := "file://" + top
	gittest.Run(t, top, "init", "-q", "--initial-branch=one", "--object-format=sha256")
	gittest.Commit(t, top, files{"a": "1"})
	gittest.Run(t, top, "tag", "v1")
	early, err := OpenRevision(t.Context(), url+"/", "", cache)
	must(t, err)

	gittest.Write(t, top, files{"a": "forced"})
	gittest.Run(t, top, "commit", "-qam", "Rewrite", "--amend")
	gittest.Run(t, top, "tag", "-f", "v1")
	for _, rev := range []string{"", "one", "v1"} {
		expectRevision(t, url, rev, cache, files{"a": "forced"})
	}
	if data, err := early.Read("a", 9); string(data) != "1" || early.Root != url {
		t.Errorf("a tree opened earlier at %s reads %q, %v", early.Root, data, err)
	}
	must(t, early.Close())

	gittest.Run(t, top, "branch", "-m", "one/two")
	gittest.Commit(t, top, files{"a": "renamed"})
	expectRevision(t, url, "", cache, files{"a": "renamed"})
	expectRefusal(t, url, "one", cache, "unknown revision")

	gittest.Run(t, top, "checkout", "-q", "--detach")
	gittest.Commit(t, top, files{"a": "detached"})
	expectRevision(t, url, "", cache, files{"a": "detached"})

	gittest.Run(t, top, "symbolic-ref", "HEAD", "refs/heads/unborn")
	expectRefusal(t, url, "", cache, "name another branch")
	expectRevision(t, url, "one/two", cache, files{"a": "renamed"})
}

func TestMirrorSurvivesCrowdsAndKills(t *testing.T) {
	gittest.Isolate(t)
	top, cache := t.TempDir(), t.TempDir()
	gittest.Commit(t, top, files{"a": "1"})
	var scans sync.WaitGroup
	for range 4 {
		scans.Go(func() {
			if _, err := OpenRevision(t.Context(), "file://"+top, "", cache); err != nil {
				t.Error(err)
			}
		})
	}
	scans.Wait()
	mirrors, _ := filepath.Glob(filepath.Join(cache, "mirrors", "*.git"))
	if len(mirrors) != 1 {
		t.Fatalf("mirrors: %q", mirrors)
	}
	if info, err := os.Stat(mirrors[0]); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the mirror is not private: %v, %v", info, err)
	}

	gittest.Commit(t, top, files{"a": "2"})
	gittest.Write(t, mirrors[0], files{"refs/irisd/default.lock": "", "packed-refs.lock": "", "objects/pack/tmp_pack_x": "PACK"})
	expectRevision(t, "file://"+top, "", cache, files{"a": "2"})

	must(t, os.Remove(filepath.Join(mirrors[0], "HEAD")))
	gittest.Write(t, mirrors[0]+".new", files{"config.lock": ""})
	expectRevision(t, "file://"+top, "", cache, files{"a": "2"})
}

// serve offers the repositories in dir to "me" with a password, and to a token.
func serve(t *testing.T, dir string) *httptest.Server {
	git, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{Path: git, Stderr: t.Output(), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case user == "me" && password == secret+"/$ @", user == secret && password == "":
			backend.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, fmt.Sprintf("%s with %s may not see %s", user, password, r.URL), http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("no_proxy", "*")
	return server
}

// script writes a shell script called name into dir, and returns its path.
func script(t *testing.T, dir, name, body string) string {
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
	return path
}

func TestCredentials(t *testing.T) {
	home, served, cache := gittest.Isolate(t), t.TempDir(), t.TempDir()
	want := files{"a": "1"}
	gittest.Commit(t, filepath.Join(served, "repo"), want)
	server := serve(t, served)
	root := server.URL + "/repo"
	as := func(user string) string { return strings.Replace(root, "://", "://"+user+"@", 1) }
	login := as("me:" + secret + "%2F$%20%40")

	// The trace records the command line of every git and of its children.
	gittest.Run(t, home, "config", "--global", "trace2.eventTarget", filepath.Join(home, "trace"))
	gittest.Run(t, home, "config", "--global", "credential.helper", "store")
	gittest.Run(t, home, "config", "--global", "core.askPass", script(t, home, "ask", `touch "$HOME/asked"`))
	for _, target := range []string{login, as(secret)} {
		if tree := expectRevision(t, target, "", cache, want); tree.Root != root {
			t.Errorf("Root = %q, want %q", tree.Root, root)
		}
	}
	for _, target := range []string{root, as("me"), as("me:wrong-" + secret), as("wrong-" + secret)} {
		expectRefusal(t, target, "", cache, "check the credentials")
	}
	expectRefusal(t, login+"-gone", "", cache, "names a repository")
	for _, dir := range []string{home, cache} {
		for path, content := range snapshot(t, dir) {
			if strings.Contains(path+content, secret) || filepath.Base(path) == "asked" {
				t.Errorf("%s holds the secret, or shows a prompt", path)
			}
		}
	}
	expectRefusal(t, root+"?token="+secret, "", cache, "cannot fetch")

	gittest.Write(t, home, files{".git-credentials": strings.TrimSuffix(login, "/repo") + "\n"})
	expectRevision(t, root, "", cache, want)
	expectRevision(t, as("me"), "", cache, want)

	server.Close()
	expectRefusal(t, login, "", cache, "the network")
}

func TestOwnSSHCommand(t *testing.T) {
	home, cache := gittest.Isolate(t), t.TempDir()
	gittest.Commit(t, filepath.Join(home, "repo"), files{"a": "1"})
	t.Setenv("PATH", home+string(filepath.ListSeparator)+os.Getenv("PATH"))
	script(t, home, "ssh", "exit 1") // so that the real one is never run
	t.Setenv("GIT_SSH_VARIANT", "simple")
	t.Setenv("GIT_SSH_COMMAND", script(t, home, "mine", `test "$1" = me@host.invalid && cd && exec sh -c "$2"`))
	expectRevision(t, "me@host.invalid:repo", "", cache, files{"a": "1"})
	expectRevision(t, "ssh://me:"+secret+"@host.invalid"+home+"/repo", "", cache, files{"a": "1"})
}

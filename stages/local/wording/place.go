package wording

// This file reads a file's path.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"irisd/internal/source/role"
	"irisd/internal/text/words"
)

// A place is what a file's path says of it.
type place struct {
	// name is the file's own, without extensions and platform. A file such as
	// index.ts stands for its folder, and has that folder's name.
	name string
	// folder is the nearest one around that whose name says something.
	folder string
	// isPackage says that it opens a package of Python, which is no program even if it has a main function.
	isPackage bool
	// isTest says that its path is that of a test.
	isTest bool
	// kind is what the folders around it say that it is, such as "model" or "command".
	kind string
	// platform is the one that the name ends in, as in open_windows.go.
	platform string
	// isExample says that it lies among examples, at any depth.
	isExample bool
}

var (
	// folderFiles stand for the folder that they are in.
	folderFiles = words.Set(`index mod main __init__ __main__ lib init Program page +page route default`)

	// plainFolders say nothing of what is in them.
	plainFolders = words.Set(`
	src source sources lib libs include internal internals pkg packages crates modules main core java kotlin scala com org
	app apps impl common shared util utils utilities helper helpers misc private public base`)
)

const (
	// kindFolders hold one kind of file. Each is written "folder:kind", or is the kind's plural.
	kindFolders = `
	adapters commands cmd:command components composables controllers decorators dialogs drivers examples generators handlers hooks
	jobs layouts mailers middleware:middleware middlewares:middleware migrate:migration migrations models pages plugins
	policies providers reducers repositories routers routes:routes screens scripts serializers services stores tasks validators
	viewmodels:view+model views widgets workers samples:example demos:example benches:benchmark benchmarks bin:program`

	// systems end the names of files that differ only in where they run.
	systems = `
	aix:AIX amd64 android:Android arm:ARM arm64 bsd:BSD darwin:macOS freebsd:FreeBSD ios:iOS linux:Linux netbsd:NetBSD openbsd:OpenBSD
	plan9:Plan+9 posix:POSIX ppc64 riscv64 s390x solaris:Solaris unix:Unix wasm:WebAssembly win32:Windows windows:Windows`
)

func placeOf(file string) place {
	if file == "" {
		return place{}
	}
	folders := strings.Split(path.Dir(file), "/")
	slices.Reverse(folders)
	at := place{name: stemOf(path.Base(file)), kind: kindOfFolders(folders)}
	fileRole := role.Of(file)
	at.isPackage = at.name == "__init__"
	at.isTest = fileRole == role.Test
	at.isExample = fileRole == role.Example && !slices.Contains(folders, "docs")
	if cut := strings.LastIndexByte(at.name, '_'); cut > 0 {
		if platform, ok := lookUp(systems, at.name[cut+1:]); ok {
			at.platform = cmp.Or(platform, at.name[cut+1:])
			at.name = at.name[:cut]
		}
	}
	if rest, ok := strings.CutPrefix(at.name, "cmd_"); ok {
		at.name = rest
		at.kind = "command"
	}
	folders = slices.DeleteFunc(folders, saysNothing)
	if folderFiles[at.name] {
		at.name = ""
		if len(folders) > 0 {
			at.name = folders[0]
			folders = folders[1:]
		}
	}
	if len(folders) > 0 && kindOfFolder(folders[0]) == "" {
		at.folder = folders[0]
	}
	return at
}

// stemOf drops a name's extensions, and a number that orders it, as a migration's does.
// A word before the extension, as in "user.service.ts", is part of the name.
func stemOf(base string) string {
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, inner := range [...]string{".d", ".xaml", ".razor", ".test", ".spec"} {
		stem = strings.TrimSuffix(stem, inner)
	}
	if rest := strings.TrimLeft(stem, "0123456789"); rest != stem && len(rest) > 1 && strings.ContainsAny(rest[:1], "._-") {
		return rest[1:]
	}
	return stem
}

func saysNothing(folder string) bool {
	lower := strings.ToLower(folder)
	first, _ := words.Outer(folder)
	return first == "" || plainFolders[lower] || strings.TrimRight(lower, "0123456789") == "v"
}

// kindOfFolders judges by the two innermost folders. One further out is more often a project's whole area.
func kindOfFolders(innermostFirst []string) string {
	for i, folder := range take(innermostFirst, 2) {
		// A program's folder below cmd or bin holds all sorts of files.
		if kind := kindOfFolder(folder); kind != "" && (i == 0 || !listed("cmd bin", folder)) {
			return kind
		}
	}
	return ""
}

func kindOfFolder(folder string) string {
	lower := strings.ToLower(folder)
	kind, ok := lookUp(kindFolders, lower)
	if !ok {
		return ""
	}
	return cmp.Or(kind, singular(lower))
}

package main

func init() {
	oracles["java"] = oracle{tags: ctags("Java", "method", "class interface enum annotation")}
}

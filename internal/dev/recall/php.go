package main

func init() {
	oracles["php"] = oracle{tags: ctags("PHP", "function", "class interface trait")}
}

// Instant search through paths, intents, labels and declared names.

/** @typedef {{file: Listing, name: string, path: string, intent: string, labels: string, names: string}} Searchable */

/** The overview's text in lower case, from the first search on. @type {Searchable[] | undefined} */
let searchables;

/** @param {Listing} file @returns {Searchable} */
function searchable(file) {
  const path = file.path.toLowerCase();
  return {
    file, path, name: path.slice(path.lastIndexOf("/") + 1), intent: file.intent.toLowerCase(),
    labels: file.blocks.map((block) => block.label).join("\n").toLowerCase(),
    names: ` ${file.blocks.map((block) => block.names).join(" ").toLowerCase()} `,
  };
}

/** @param {Searchable} text @param {string} word */
function wordScore({ name, path, intent, labels, names }, word) {
  const inPath = name === word || name.startsWith(`${word}.`) ? 8 : name.includes(word) ? 4 : path.includes(word) ? 3 : 0;
  const inNames = !names.includes(word) ? 0 : names.includes(` ${word} `) || names.includes(`.${word} `) ? 4 : 1;
  return inPath + inNames + (intent.includes(word) ? 3 : 0) + (labels.includes(word) ? 2 : 0);
}

/** Returns the files that have every word: code first, and best first. @param {Listing[]} files @param {string[]} words */
function search(files, words) {
  searchables ??= files.map(searchable);
  const hits = [];
  for (const text of searchables) {
    let score = 1;
    for (const word of words) score &&= score * wordScore(text, word);
    if (score > 0) hits.push({ file: text.file, score });
  }
  return hits.sort((a, b) => Number(!!b.file.code) - Number(!!a.file.code) || b.score - a.score || a.file.path.length - b.file.path.length).map((hit) => hit.file);
}

/** @param {Listing} file @param {RegExp} pattern captures any of the words */
function searchHit(file, pattern) {
  /** @param {string} text */
  const marked = (text) => text.split(pattern).map((part, i) => (i % 2 ? el("mark", {}, part) : part));
  const blocks = file.blocks.flatMap(({ id, label, names }, i) => {
    const found = names.split(" ").filter((name) => pattern.test(name));
    if (found.length === 0 && !pattern.test(label)) return [];
    return el("a.row.found", { href: address("file", file.path, { block: id }), "--hue": hue(i) },
      el("span.key", {}, el("span", {}, marked(label))), el("code", {}, marked(found.slice(0, 4).join(", "))));
  });
  return el("div.hit", {},
    el("a.row", { href: address("file", file.path) }, el("b", {}, marked(file.path)), el("p", {}, marked(file.intent), staleMark(file.stale))),
    blocks.slice(0, 3));
}

/** @type {Page} */
function searchPage({ overview }) {
  const status = el("p", { role: "status" });
  const results = el("div");
  /** @param {URLSearchParams} params */
  function update(params) {
    const words = params.get("q")?.toLowerCase().match(/\S+/g) ?? [];
    const files = words.length > 0 ? search(overview.files, words) : [];
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    status.textContent = words.length > 0 ? count(files.length, "file") : "";
    results.replaceChildren(files.length > 0
      ? paged(files, (file) => searchHit(file, pattern), 30)
      : quiet("A file is found if each word is in its path, its intent, a block’s label or a name that it declares."));
  }
  return { title: "Search", update, body: el("article", {}, el("div.heading", {}, el("h1", {}, "Search"), status), results) };
}

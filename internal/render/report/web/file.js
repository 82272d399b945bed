// A file's page: its intent and blocks beside its source.

const elementKinds = ["types", "functions", "state", "constants", "imports"];

/** @param {Block} block @param {number} index */
function blockCard({ label, description, elements, ranges }, index) {
  const spans = ranges.slice(0, 3).map(lineRange).join(", ") + (ranges.length > 3 ? ` and ${ranges.length - 3} more` : "");
  const members = elementKinds.flatMap((kind) =>
    elements[kind]?.length ? [el("dt", {}, kind), el("dd", {}, elements[kind].join(", "))] : []);
  return el("li.block", { "--hue": hue(index) },
    el("a", {}, el("b", {}, label), el("p", {}, description), el("small", {}, spans && `Lines ${spans}`)),
    el("dl", {}, members));
}

/** Says what the model was shown, and links to its prompts. @param {string} path @param {FileDetail} file */
function evidence(path, { metadata: { tool_reads: reads }, prompts = [] }) {
  const readLinks = reads.map(({ start_line, end_line, reason }) =>
    el("a.row", { href: address("file", path, { line: `${start_line}-${end_line}` }) },
      el("b", {}, `Lines ${lineRange([start_line, end_line])}`), " ", el("span", {}, reason)));
  const promptLinks = prompts.map((id, i) =>
    el("a.row", { href: address("prompt", id, { file: path }) },
      el("b", {}, i === prompts.length - 1 ? "Final prompt" : `Earlier prompt${prompts.length > 2 ? ` ${i + 1}` : ""}`), " ", el("code", {}, id.slice(0, 8))));
  return [
    prompts.length > 0 && el("div.evidence", {}, el("h2", {}, "Behind this result"), promptLinks),
    reads.length > 0 && el("div.evidence", {}, el("h2.reads", {}, "Read by the model"),
      reads.length > 4 ? el("details", {}, el("summary", {}, count(reads.length, "passage")), readLinks) : readLinks),
  ];
}

/** @type {Page} */
async function filePage({ files, source, overview }, { id: path }) {
  const item = files.get(path);
  if (!item?.listing) throw new Error(`This report has no result for ${path}.`);
  const file = await source.detail("file", path);
  const { analyst, notes, partial } = file.metadata;
  const cards = file.blocks.map(blockCard);
  const view = file.source ? sourceView(path, file, file.source) : undefined;
  const absence = overview.no_source ? "This report was written without source."
    : file.source === null ? "The stored source is damaged." : "The file is empty.";
  const unfold = el("a", { href: addressOf(item) }, "Show all");
  const panes = el(view ? "div.panes" : "div.panes.alone", {},
    el("aside", { "aria-label": "Blocks" }, el("h2", {}, "Blocks", unfold), el("ol", {}, cards), evidence(path, file)),
    view?.element ?? quiet(absence));
  const body = el("article.wide", {},
    el("header", {}, crumbs(item), el("h1", {}, item.name), el("p.lead", {}, item.intent),
      facts(item.listing.language, item.listing.role, count(item.lines, "line"), analystName(analyst), notes),
      file.stale && el("p.notice", {}, `This is the file as an earlier scan found it: ${file.stale}`),
      partial && el("p.notice", {}, `Declarations may be missing: ${partial}`)),
    panes);

  let chosen = -1;
  /** @param {number} index */
  const addressOfBlock = (index) => address("file", path, file.blocks[index] && { block: file.blocks[index].id });

  /** @param {URLSearchParams} params */
  function update(params) {
    chosen = file.blocks.findIndex((block) => block.id === params.get("block"));
    unfold.hidden = chosen < 0;
    cards.forEach((card, i) => {
      card.ariaCurrent = String(i === chosen);
      card.firstElementChild?.setAttribute("href", addressOfBlock(i === chosen ? -1 : i));
    });
    const [first, last = first] = (params.get("line")?.match(/\d+/g) ?? [0]).map(Number);
    view?.show(chosen, first, last);
    if (first > 0 || chosen < 0) return;
    if (panes.getBoundingClientRect().top < 0) panes.scrollIntoView();
    cards[chosen].scrollIntoView({ block: "nearest" });
  }

  /** Between the last block and the first comes the whole file. @param {number} by */
  function step(by) {
    const stops = cards.length + 1;
    location.replace(addressOfBlock(((chosen + 1 + by + stops) % stops) - 1));
  }

  return { title: item.name, body, item, update, step };
}

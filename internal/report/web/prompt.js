// A prompt as it was sent, where any text tells where it came from.

const originNames = { template: "Template", value: "Worked out by irisd", quote: "Quoted from the code" };

/** @type {Record<string, string>} */
const stageNames = { iris_reads: "Stage 1: what to read", iris_analysis: "Stage 2: intent and blocks" };

/** @param {Span} span */
const quotedAddress = ({ current, file, lines }) => (current ? address("file", file, { line: lines?.join("-") ?? "" }) : undefined);

/** @param {Span} span */
function originOf(span) {
  const { origin, name, file, lines, current } = span;
  const place = lines && `${file}:${lineRange(lines)}`;
  return [
    el("b", {}, el(`span.from-${origin}`, {}, originNames[origin])),
    el("dl", {},
      el("dt", {}, "Part"), el("dd", {}, name ?? "(between elements)"),
      place && [el("dt", {}, origin === "quote" ? "From" : "In irisd"), el("dd", {}, el("a", { href: quotedAddress(span) }, place))]),
    origin === "quote" && !current && el("p", {}, "That version of the file is not in this report."),
  ];
}

/** @param {string} answer */
function indented(answer) {
  try {
    return JSON.stringify(JSON.parse(answer), null, 2);
  } catch {
    return answer;
  }
}

/** @type {Page} */
async function promptPage({ source, files }, { id, params }) {
  const prompt = await source.detail("prompt", id);
  const item = files.get(params.get("file") ?? "");
  const origin = el("div", { "aria-live": "polite" }, el("p", {}, "Point at any text, or click it and use the arrow keys."));
  /** @type {Map<EventTarget | null, Span>} */
  const spanOf = new Map();

  /** @param {EventTarget | null} target */
  function explain(target) {
    const span = spanOf.get(target);
    if (span) origin.replaceChildren(el("div", {}, originOf(span)));
  }

  /** @param {Span[]} spans */
  function message(spans) {
    const pieces = spans.map((span, i) => el(`span.from-${span.origin}`, { tabindex: i === 0 ? 0 : -1 }, span.text));
    pieces.forEach((piece, i) => spanOf.set(piece, spans[i]));
    const text = el("pre.message", {}, pieces);
    for (const type of ["pointerover", "focusin"]) text.addEventListener(type, (event) => explain(event.target));
    text.addEventListener("pointerleave", () => explain(document.activeElement));
    text.addEventListener("keydown", (event) => {
      const span = spanOf.get(event.target);
      const link = event.key === "Enter" && span && quotedAddress(span);
      if (link) location.hash = link;
      else if (event.key === "ArrowRight" || event.key === "ArrowLeft") moveFocus(pieces, event.key === "ArrowRight" ? 1 : -1);
      else return;
      event.preventDefault();
    });
    return text;
  }

  const [system, user] = prompt.messages.map(message);
  const title = stageNames[prompt.stage] ?? prompt.stage;
  const body = el("article.wide", {},
    el("header", {},
      item && el("nav.crumbs", { "aria-label": "File" }, ancestry(item).map((above) => el("a", { href: addressOf(above) }, above.name))),
      el("h1", {}, title),
      facts(prompt.model, when(prompt.sent), `${count(prompt.usage.input, "token")} in, ${number(prompt.usage.output)} out`, `prompt ${id.slice(0, 8)}`)),
    el("div.panes.prompt", {},
      el("div", {},
        el("details", {}, el("summary", {}, "System prompt"), system),
        el("details", { open: "" }, el("summary", {}, "User message"), user),
        el("details", { open: "" }, el("summary", {}, "Answer"), el("pre.message.answer", {}, indented(prompt.answer)))),
      el("aside.origin", { "aria-label": "Origin" }, el("h2", {}, "Where it came from"), origin,
        el("p.legend", {}, Object.entries(originNames).map(([kind, name]) => el(`span.from-${kind}`, {}, name))))));

  // A request may be about many files, so go to the one that led here.
  const update = () => all(user, ".from-quote").find((piece) => spanOf.get(piece)?.file === item?.path)?.focus();
  return { title, body, item, update };
}

// Tokens and cost, scan by scan.

const scansInChart = 45;

/** @typedef {{name: string, hue: number, value: (scan: Scan) => number}} Series */

/** @param {string} title @param {Scan[]} scans @param {Series[]} series @param {(n: number) => string} word */
function barChart(title, scans, series, word) {
  const totals = scans.map((scan) => series.reduce((sum, { value }) => sum + value(scan), 0));
  const unit = 2 * 10 ** Math.floor(Math.log10(Math.max(...totals) / 2));
  const most = Math.ceil(Math.max(...totals) / unit) * unit; // so that the axis has round figures
  const bars = scans.map((scan, i) =>
    el("div.bar", { title: `${when(scan.finished)}: ${word(totals[i])}` },
      series.map(({ hue, value }) => el("i", { "--hue": hue, "--share": value(scan) / most }))));
  const ends = [...new Set([scans[0], scans[scans.length - 1]])];
  return el("figure.chart", {},
    el("figcaption", {}, el("b", {}, title), series.length > 1 && series.map(({ name, hue }) => el("span.key", { "--hue": hue }, name))),
    el("div.axis", {}, [most, most / 2, 0].map((value) => el("span", {}, word(value)))),
    el("div.bars", { role: "img", "aria-label": `${title} for each scan, as in the table below` }, bars),
    el("div.dates", {}, ends.map((scan) => el("span", {}, when(scan.finished)))));
}

/** @param {Scan[]} scans */
function scanTable(scans) {
  const titles = ["Finished", "Analyst", "Analysed", "From cache", "Requests", "Input", "Output", "Cost"];
  const rows = scans.map(({ finished, analyst, files, requests, tokens, cost_usd }) => [
    when(finished), analyst,
    ...[files.analyzed, files.cached + files.reused, requests, tokens.input, tokens.output].map(number), dollars(cost_usd),
  ]);
  return el("div.scrolls", { tabindex: 0 }, el("table", {},
    el("thead", {}, el("tr", {}, titles.map((title) => el("th", { scope: "col" }, title)))),
    el("tbody", {}, rows.reverse().map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)))))));
}

/** @param {Scan[]} history */
function spending(history) {
  const scans = history.slice(-scansInChart);
  const title = "Tokens and cost";
  if (scans.every((scan) => scan.tokens.input === 0)) return section(title, "No model was asked, so nothing was spent.", scanTable(scans));

  const tokens = barChart("Tokens", scans, [
    { name: "Input", hue: 280, value: (scan) => scan.tokens.input - scan.tokens.cached_input },
    { name: "Cached input", hue: 200, value: (scan) => scan.tokens.cached_input },
    { name: "Output", hue: 55, value: (scan) => scan.tokens.output },
  ], (n) => shortNumbers.format(n));
  const cost = scans.some((scan) => scan.cost_usd)
    && barChart("Cost", scans, [{ name: "Cost", hue: 165, value: (scan) => scan.cost_usd ?? 0 }], dollars);
  const known = history.reduce((sum, scan) => sum + (scan.cost_usd ?? 0), 0);
  const unpriced = history.filter((scan) => scan.cost_usd === null).length;
  const note = [
    unpriced < history.length && `${dollars(known)} over ${count(history.length - unpriced, "scan")}.`,
    unpriced > 0 && `The price of ${count(unpriced, "scan")} is unknown.`,
  ];
  return section(title, note.filter(Boolean).join(" "),
    el("div.charts", {}, tokens, cost),
    el("details", {}, el("summary", {}, `Figures for the last ${count(scans.length, "scan")}`), scanTable(scans)));
}

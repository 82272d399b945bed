// Starts the report's page on the server's data, with the pages that need a server.

/** The scan is named in every request, so a later one cannot mix with it.
 * @param {Scope} scope @returns {Source} */
const fetchedSource = (scope) => ({
  overview: () => ask("pages/overview", scope),
  detail: (kind, id) => ask("pages/detail", { ...scope, kind, id }),
});

/** @type {Overview} */
const noOverview = { name: "irisd", top: "", no_source: false, scans: [], summaries: {}, files: [], omissions: [] };

/** @type {Page} */
const unscannedPage = () => ({
  title: "No scan yet",
  body: el("article", {}, el("header", {},
    el("h1", {}, "No scan yet"),
    el("p.lead", {}, "Run ", el("code", {}, "irisd scan PATH"), ", or wait for a scheduled scan to finish, and reload this page."),
    facts(el("a", { href: address("playground") }, "The playground needs no scan")))),
});

/** @type {Page} */
async function linkedPromptPage(model, route) {
  const shown = await promptPage(model, route);
  shown.body.querySelector("header .facts")?.append(el("span", {}, el("a", { href: address("playground", route.id) }, "Open in the playground")));
  return shown;
}

/** @param {Repository[]} repositories @param {string} root */
function repositoryChoice(repositories, root) {
  /** @param {Repository} repository */
  const short = (repository) => repository.status?.name ?? repository.root.slice(repository.root.lastIndexOf("/") + 1);
  const options = repositories.map((r) => [r.root, repositories.some((other) => other !== r && short(other) === short(r)) ? r.root : short(r)]);
  return field("Repository", choice("repository", options, root, (repo) => location.assign(`?${new URLSearchParams({ repo })}`)));
}

/** Returns the repository that the address names, or else the first, and offers the others. */
async function chooseScope() {
  /** @type {{items: Repository[]}} */
  const { items } = await ask("api/v1/repositories", { limit: "1000" });
  const scanned = items.filter((repository) => repository.latest_scan);
  const named = new URLSearchParams(location.search).get("repo");
  const chosen = named ? scanned.find(({ root, status }) => root === named || status?.name === named) : scanned[0];
  if (scanned.length > (chosen ? 1 : 0)) byId("side").prepend(repositoryChoice(scanned, chosen?.root ?? ""));
  if (named && !chosen) throw new Error(`There is no scan of ${named}. Choose another repository.`);
  return chosen?.latest_scan && { repo: chosen.root, scan: chosen.latest_scan.scan };
}

function startLive() {
  /** @type {Scope} */
  const scope = {};
  const source = fetchedSource(scope);
  pages.set("prompt", linkedPromptPage).set("concordance", usesPage(scope)).set("playground", playgroundPage(scope));
  start({
    ...source,
    async overview() {
      Object.assign(scope, await chooseScope());
      if (!scope.scan) for (const name of ["", "changes", "omitted", "concordance"]) pages.set(name, unscannedPage);
      const overview = scope.scan ? await source.overview() : noOverview;
      all(byId("home"), "span")[0].textContent = overview.name;
      byId("sections").append(el("h2", {}, "Tools"),
        el("a", { href: address("concordance") }, "Concordance"), el("a", { href: address("playground") }, "Playground"));
      return overview;
    },
  });
}

startLive();

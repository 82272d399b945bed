// The playground: edit a call and its schema, and send it to a configured model.

/** @param {Draft} draft */
function messagesEditor(draft) {
  const list = el("div.turns");

  /** @param {Message} message @param {number} i */
  function turn(message, i) {
    const role = choice("role", [["user", "User"], ["assistant", "Assistant"]], message.role, (value) => (message.role = value));
    role.ariaLabel = `Role of message ${i + 1}`;
    const remove = button("button.more.remove", "Remove", () => redraw(draft.messages.toSpliced(i, 1)));
    return el("div", {}, el("div.controls.spread", {}, role, remove),
      textBox("textarea", { name: "message", rows: 6, "aria-label": `Message ${i + 1}` }, message.text, (value) => (message.text = value)));
  }

  /** @param {Message[]} messages */
  function redraw(messages) {
    draft.messages = messages;
    list.replaceChildren(...messages.map(turn));
    all(list, "textarea").at(-1)?.focus();
  }
  const add = () => redraw([...draft.messages, { role: draft.messages.at(-1)?.role === "user" ? "assistant" : "user", text: "" }]);

  list.append(...draft.messages.map(turn));
  return section("Messages", "",
    field("System", textBox("textarea", { name: "system", rows: 4 }, draft.system, (value) => (draft.system = value))),
    list, button("button.more.add", "Add a message", add));
}

/** Says why there is no model to run, or why one is missing. @param {PlaygroundModel[]} models */
function modelAdvice(models) {
  if (models.length > 0) return models.map(({ name, unusable }) => unusable && el("p.notice", {}, `${name} cannot be used: ${unusable}`));
  return [el("div.notice.advice", {},
    el("p", {}, "No model is configured, so schemas are detected and translated but nothing is sent. To run a call, add a model to your configuration file, set its provider’s key, and restart irisd serve:"),
    el("pre", {}, '[[playground]]\nmodel = "openai:NAME"   # or anthropic:NAME, gemini:NAME'))];
}

/** @param {Bench} bench @param {PlaygroundModel[]} models */
function benchView(bench, models) {
  const { draft } = bench;
  const status = el("div");
  const answers = el("div", {}, answerCards(bench));
  const show = latestIn(status);
  const chosen = () => new URLSearchParams(bench.target).get("model");
  const send = /** @type {HTMLButtonElement} */ (button("button.primary.run", "Run", run));
  const compare = tick("compare", "Also without the schema", bench.compare, (on) => (bench.compare = on));
  let running = false;

  function refresh() {
    send.disabled = running || !chosen();
    send.textContent = running ? "Running…" : "Run";
    compare.hidden = !bench.useSchema;
  }

  async function run() {
    const model = chosen() ?? "";
    const order = { model, draft, with_schema: bench.useSchema, without_schema: bench.compare || !bench.useSchema };
    running = true;
    refresh();
    await show(async () => {
      bench.result = { model, answers: await ask("pages/playground/run", {}, JSON.stringify(order)) };
      answers.replaceChildren(answerCards(bench));
      answers.scrollIntoView({ block: "nearest" });
      return [];
    });
    running = false;
    refresh();
  }

  const schema = schemaEditor(bench, refresh);
  const target = choice("target", targetsOf(models), bench.target, (value) => {
    bench.target = value;
    schema.translate();
    refresh();
  });
  const temperature = textBox("input", { name: "temperature", type: "number", min: 0, max: 2, step: "any", placeholder: "Default" },
    String(draft.temperature ?? ""), (value) => (draft.temperature = value ? Number(value) : null));
  const most = textBox("input", { name: "max_output", type: "number", min: 1 },
    String(draft.max_output), (value) => (draft.max_output = Math.round(Number(value))));

  return el("div", {},
    bench.call && detection(bench.call),
    el("div.editors", {}, messagesEditor(draft), schema.element),
    el("div.controls.runner", {}, field("Model", target), field("Temperature", temperature), field("Most tokens out", most), compare, send),
    modelAdvice(models), status,
    section("Answers", "New ones are checked against the schema above, even if it was not sent.", answers));
}

/** @param {Scope} scope @returns {Page} */
function playgroundPage(scope) {
  /** @type {Bench | undefined} */
  let kept;
  return async (_, { id }) => {
    /** @type {[PlaygroundModel[], {items: StoredRequest[]}]} */
    const [models, stored] = await Promise.all([ask("pages/playground/models"), ask("api/v1/prompts", { repo: scope.repo ?? "" })]);
    const content = el("div");

    /** @param {Bench} bench */
    function put(bench) {
      kept = bench;
      const opener = callOpener(bench, stored.items, (calls, index) => {
        put(newBench(models, "", calls, index));
        if (id) location.assign(address("playground")); // it is no longer about that prompt
        else all(content, "[name=call]")[0].focus();
      });
      content.replaceChildren(opener, benchView(bench, models));
    }
    put(kept && (!id || id === kept.id) ? kept : newBench(models, id, id ? [await ask("pages/playground/prompt", { ...scope, id })] : []));
    return { title: "Playground", body: el("article.wide.playground", {}, el("header", {}, el("h1", {}, "Playground")), content) };
  };
}

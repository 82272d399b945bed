// Answers side by side, each with its validation and its cost.

/** @param {Answer} answer */
function verdict({ error, valid, problems }) {
  if (error) return el("b.notice.bad", {}, "Failed");
  if (valid === null) return el("b.notice", {}, "Not checked");
  return valid ? el("b.notice.good", {}, "Valid") : el("b.notice.bad", {}, count(problems.length, "error"));
}

/** @param {Answer} answer @param {string} model */
function answerCard(answer, model) {
  const { variant, text, error, problems, warnings, usage, seconds, cost_usd: cost } = answer;
  const price = cost && cost < 0.0001 ? "under $0.0001" : cost !== undefined && (cost === null ? "cost unknown" : dollars(cost));
  return el("div.answer", {},
    el("div.controls.spread", {}, el("h3", {}, variant), verdict(answer)),
    facts(model, `${count(usage.input, "token")} in, ${number(usage.output)} out`, price, seconds > 0 && `${seconds.toFixed(2)} s`),
    error && complaint(error),
    remarks("ul.remarks.problems", problems),
    text && el("pre.message", { tabindex: 0 }, indented(text)),
    warnings.length > 0 && disclosure(`${count(warnings.length, "warning")} from the translation`, false, el("div", {}, remarks("ul.remarks", warnings))));
}

/** @param {Bench} bench */
function answerCards({ result, call }) {
  const cards = result?.answers.map((answer) => answerCard(answer, result.model)) ?? [];
  if (call && (call.recorded.text || call.recorded.error)) cards.push(answerCard(call.recorded, call.model));
  return cards.length > 0 ? el("div.answers", {}, cards) : quiet("Answers appear here, side by side.");
}

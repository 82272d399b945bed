// Form controls that tell a function of their new value.

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

/** @param {unknown} error */
const complaint = (error) => el("p.notice.bad", { role: "alert" }, error instanceof Error ? error.message : String(error));

/** Options are pairs of a value and its label.
 * @param {string} name @param {string[][]} options @param {string} value @param {(value: string) => void} changed */
function choice(name, options, value, changed) {
  const select = /** @type {HTMLSelectElement} */ (el("select", { name }, options.map(([key, label]) => el("option", { value: key }, label))));
  select.value = value;
  select.addEventListener("change", () => changed(select.value));
  return select;
}

/** @param {"input" | "textarea"} tag @param {Record<string, string | number>} attributes
 * @param {string} value @param {(value: string) => void} [changed] */
function textBox(tag, attributes, value, changed) {
  const box = /** @type {HTMLInputElement} */ (el(tag, { spellcheck: "false", autocomplete: "off", ...attributes }));
  box.value = value;
  box.addEventListener("input", () => changed?.(box.value));
  return box;
}

/** @param {string} name @param {string} label @param {boolean} checked @param {(checked: boolean) => void} changed */
function tick(name, label, checked, changed) {
  const box = /** @type {HTMLInputElement} */ (el("input", { type: "checkbox", name }));
  box.checked = checked;
  box.addEventListener("change", () => changed(box.checked));
  return el("label.tick", {}, box, label);
}

/** @param {string} selector @param {Remark[]} list */
const remarks = (selector, list) =>
  list.length > 0 && el(selector, {}, list.map(({ pointer, message }) => el("li", {}, el("code", {}, pointer || "(top)"), " ", message)));

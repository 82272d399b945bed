// Building elements and wording numbers. Strings only ever become text nodes.
"use strict";

/**
 * Makes an element from a tag with classes, such as "a.row.current". An
 * attribute whose name begins with "--" is a CSS property.
 * @param {string} selector
 * @param {Record<string, string | number | undefined>} [attributes]
 * @param {...(Child | Child[])} children
 */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string} selector @param {Child} label @param {() => void} action */
function button(selector, label, action) {
  const element = el(selector, { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** Focuses the element some places on from the focused one, or else the first.
 * @param {HTMLElement[]} elements @param {number} by */
function moveFocus(elements, by) {
  const at = elements.findIndex((element) => element === document.activeElement);
  elements[at < 0 ? 0 : at + by]?.focus();
}

/**
 * Lists the first few items, and more on request.
 * @template T
 * @param {T[]} items @param {(item: T) => HTMLElement} draw
 */
function paged(items, draw, first = 100) {
  const list = el("div.list");
  const more = button("button.more", "", () => extend(500)[0].focus({ preventScroll: true }));
  /** @param {number} count */
  function extend(count) {
    const rows = items.slice(list.childElementCount, list.childElementCount + count).map(draw);
    list.append(...rows);
    more.textContent = `Show more (${number(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
    return rows;
  }
  extend(first);
  return el("div.paged", {}, list, more);
}

/** @param {string} title @param {string} note @param {...(Child | Child[])} children */
const section = (title, note, ...children) =>
  el("section", {}, el("div.heading", {}, el("h2", {}, title), note && el("p", {}, note)), ...children);

/** @param {...Child} parts */
const facts = (...parts) => el("p.facts", {}, parts.filter(Boolean).map((part) => el("span", {}, part)));

/** @param {string} text */
const quiet = (text) => el("p.quiet", {}, text);

const hues = [280, 165, 55, 235, 350, 120, 200, 20, 315, 90];

/** Returns the hue of the nth of some things. Neighbours are far apart. @param {number} n */
const hue = (n) => hues[n % hues.length];

const wholeNumbers = new Intl.NumberFormat("en");
const shortNumbers = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const times = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {number} n */
const number = (n) => wholeNumbers.format(n);

/** @param {number} n @param {string} noun */
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} time */
const when = (time) => times.format(new Date(time));

/** @param {number | null} cost */
const dollars = (cost) => (cost === null ? "unknown" : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`);

/** @param {Lines} lines */
const lineRange = ([first, last]) => (last > first ? `${first}–${last}` : `${first}`);

// A map of a folder, two levels deep, in which area stands for lines, and grey for what is not code.

/** @typedef {{x: number, y: number, w: number, h: number}} Box */

/**
 * Shares a box among items. Each strip takes items for as long as that brings
 * its tiles nearer to squares.
 * @param {Item[]} items @param {Box} box
 */
function squarify(items, { x, y, w, h }) {
  const sorted = items.filter((item) => item.area > 0).sort((a, b) => b.area - a.area);
  const scale = (w * h) / sorted.reduce((sum, item) => sum + item.area, 0);
  const areas = sorted.map((item) => item.area * scale);
  /** @type {[Item, Box][]} */
  const tiles = [];
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    const side = Math.min(w, h);
    let sum = 0;
    for (let best = Infinity; end < sorted.length; sum += areas[end++]) {
      const square = ((sum + areas[end]) / side) ** 2;
      const worst = Math.max(areas[first] / square, square / areas[end]);
      if (worst > best) break;
      best = worst;
    }
    const depth = sum / side;
    for (let i = first, along = 0; i < end; along += areas[i++] / depth) {
      const length = areas[i] / depth;
      tiles.push([sorted[i], w > h ? { x, y: y + along, w: depth, h: length } : { x: x + along, y, w: length, h: depth }]);
    }
    if (w > h) [x, w] = [x + depth, w - depth];
    else [y, h] = [y + depth, h - depth];
  }
  return tiles;
}

/** @param {Item} top */
function treemap(top) {
  const canvas = el("div.canvas", { role: "group", "aria-label": "Treemap", tabindex: -1 });
  const trail = el("div.crumbs");
  const caption = el("figcaption");
  let zoomed = top;

  /** @param {Item} item */
  function describe(item) {
    const size = (item.listing ? `${item.listing.role}, ` : `${count(item.files, "file")}, `) + count(item.lines, "line");
    caption.replaceChildren(el("a", { href: addressOf(item) }, item.path || item.name), el("span", {}, item.intent), el("small", {}, size));
  }

  /** @param {Item} folder */
  function zoom(folder) {
    const scale = folder.lines < zoomed.lines ? 0.94 : 1.04;
    zoomed = folder;
    draw();
    canvas.focus({ preventScroll: true });
    if (!matchMedia("(prefers-reduced-motion)").matches) canvas.animate({ scale: [scale, 1], opacity: [0.3, 1] }, 160);
  }

  /** @param {Item} item @param {Box} box @param {number} colour @param {boolean} outer @returns {HTMLElement[]} */
  function tile(item, { x, y, w, h }, colour, outer) {
    if (w < 3 || h < 3) return [];
    const holds = outer && !item.listing && w > 64 && h > 56;
    const element = item.listing ? el("a.tile", { href: addressOf(item) }) : button("button.tile", "", () => zoom(item));
    const gap = outer ? 3 : 1;
    Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${w - gap}px`, height: `${h - gap}px` });
    element.style.setProperty("--hue", String(colour));
    element.classList.toggle("holds", holds);
    element.classList.toggle("other", !item.hasCode);
    element.ariaLabel = item.name;
    element.tabIndex = outer ? 0 : -1;
    const nameFits = w > (outer ? 44 : Math.min(96, item.name.length * 6.5 + 18));
    if (nameFits && h > 22) element.append(el("b", {}, item.name + (item.listing ? "" : "/")));
    if (!holds && w > 104 && h > 84) element.append(el("small", { "--lines": Math.floor((h - 34) / 16) }, item.intent));
    for (const type of ["pointerenter", "focus"]) element.addEventListener(type, () => describe(item));
    const inside = holds ? squarify(item.children, { x: x + 3, y: y + 24, w: w - 8, h: h - 29 }) : [];
    return [element, ...inside.flatMap(([child, box]) => tile(child, box, colour, false))];
  }

  function draw() {
    const tiles = squarify(zoomed.children, { x: 0, y: 0, w: canvas.clientWidth + 3, h: canvas.clientHeight + 3 });
    canvas.replaceChildren(...tiles.flatMap(([item, box], i) => tile(item, box, hue(i), true)));
    const levels = ancestry(zoomed).slice(ancestry(top).length - 1, -1);
    trail.replaceChildren(...levels.map((folder) => button("button", folder.name, () => zoom(folder))), el("b", {}, zoomed.name));
    describe(zoomed);
  }

  canvas.addEventListener("pointerleave", () => describe(zoomed));
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && zoomed !== top && zoomed.parent) zoom(zoomed.parent);
  });
  new ResizeObserver(draw).observe(canvas);
  return el("figure.treemap", {}, trail, canvas, caption);
}

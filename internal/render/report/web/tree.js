// The folder tree at the side. Only the rows of open folders exist.

/** The folder's own page lists the rest of one that has more. */
const rowsInFolder = 200;

/** Fills the tree, and returns a function that reveals an item in it.
 * @param {HTMLElement} tree @param {Item} top */
function mountTree(tree, top) {
  const open = new Set([top]);
  let current = top;
  /** @type {Map<EventTarget | null, Item>} */
  const itemOf = new Map();

  /** @param {Item} folder @param {number} level @returns {HTMLElement[]} */
  function rows(folder, level) {
    const listed = folder.children.filter((item, i) => i < rowsInFolder || item === current || open.has(item));
    const drawn = listed.flatMap((item) => [row(item, level), ...(open.has(item) ? rows(item, level + 1) : [])]);
    const rest = folder.children.length - listed.length;
    if (rest === 0) return drawn;
    const href = address("folder", folder.path);
    return [...drawn, el("a.rest", { role: "treeitem", href, tabindex: -1, "--level": level }, `and ${number(rest)} more`)];
  }

  /** @param {Item} item @param {number} level */
  function row(item, level) {
    const element = el("a", {
      role: "treeitem", href: addressOf(item), title: item.intent, tabindex: -1, "--level": level, "aria-level": level,
      "aria-expanded": item.listing ? undefined : String(open.has(item)), "aria-selected": String(item === current),
    }, el("i.twist"), el("b", {}, item.name), el("small", {}, item.intent));
    itemOf.set(element, item);
    return element;
  }

  /** Draws the rows, with the tree's one tab stop on an item's. @param {Item} item */
  function draw(item) {
    const hadFocus = tree.contains(document.activeElement);
    itemOf.clear();
    const drawn = rows(top, 1);
    tree.replaceChildren(...drawn);
    const stop = drawn.find((element) => itemOf.get(element) === item);
    (stop ?? drawn[0])?.setAttribute("tabindex", "0");
    if (hadFocus) stop?.focus();
    const y = stop?.offsetTop ?? 0;
    if (y < tree.scrollTop || y + 44 > tree.scrollTop + tree.clientHeight) tree.scrollTop = y - tree.clientHeight / 2;
  }

  /** @param {Item} item */
  function toggle(item) {
    if (!open.delete(item)) open.add(item);
    draw(item);
  }

  tree.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const item = itemOf.get(target.closest("a"));
    if (item && !item.listing && (target.matches(".twist") || item === current)) {
      event.preventDefault();
      toggle(item);
    }
  });

  tree.addEventListener("keydown", (event) => {
    const item = itemOf.get(event.target);
    const drawn = all(tree, "a");
    switch (event.key) {
      case "ArrowDown": moveFocus(drawn, 1); break;
      case "ArrowUp": moveFocus(drawn, -1); break;
      case "Home": drawn[0].focus(); break;
      case "End": drawn[drawn.length - 1].focus(); break;
      case "ArrowRight":
        if (item && open.has(item)) moveFocus(drawn, 1);
        else if (item && !item.listing) toggle(item);
        break;
      case "ArrowLeft":
        if (item && open.has(item)) toggle(item);
        else if (item?.parent?.parent) draw(item.parent);
        break;
      default: return;
    }
    event.preventDefault();
  });

  return (item = top) => {
    current = item;
    for (const above of ancestry(item)) if (!above.listing) open.add(above);
    draw(item);
  };
}

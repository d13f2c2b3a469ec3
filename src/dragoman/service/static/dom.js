// Building the page. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  translate: "M3 6h10M8 3v3M11 6c-1 4-4 7-7 8M5 9c1 2 3 4 6 5M12 21l4.5-10L21 21M14 17.5h5",
  document: "M14 3H6v18h13V8zM14 3v5h5M9 13h7M9 17h5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  align: "M3 6h5l8 6h5M3 12h5l8-6h5M3 18h18",
  star: "M12 3l2.8 5.8 6.2.9-4.5 4.4 1 6.2-5.5-3-5.5 3 1-6.2L3 9.7l6.2-.9z",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.3L20 4M16.5 7.5l3 3",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  arrow: "M5 12h14M14 7l5 5-5 5",
  back: "M19 12H5M10 7l-5 5 5 5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  check: "M5 12.5l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
  book: "M5 19V4h14v13H7a2 2 0 0 0 0 4h12M9 8h6",
};

/** `el("button.primary", {onclick, disabled}, "Save")`. The attributes may be left out.
 *  Attributes and children that are null, undefined or false are skipped; lists are flattened.
 *  `style` is an object, as the content security policy forbids the attribute. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, children);
}

/** As `el`, for drawings. */
export function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, children);
}

/** Replaces the children of `parent`, by the rules of `el`. */
export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (isGiven(child)) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

export function debounce(action, milliseconds) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...given);
  };
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;

function build(element, classes, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, children);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("aria-") && value === false) element.setAttribute(name, value);
    else if (!isGiven(value)) continue;
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (name === "value" && element.matches("textarea, select")) element.value = value;
    else element.setAttribute(name, value);
  }
  if (classes.length) element.classList.add(...classes);
  return element;
}

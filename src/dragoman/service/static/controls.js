// The controls that views share. Their looks are in style.css.

import { el, fill, icon } from "./dom.js";

/** `kind` is "good" or "bad". `action` is a button, such as one to undo. */
export function toast(message, kind = "good", action = null) {
  const note = el(`.toast.${kind}`, { role: kind === "bad" ? "alert" : "status", onclick: () => note.remove() },
    icon(kind === "bad" ? "warning" : "check"), el("span", message), action);
  const toasts = document.getElementById("toasts");
  fill(toasts, [...toasts.children].filter((other) => other.textContent !== note.textContent).slice(-2), note);
  setTimeout(() => note.remove(), kind === "bad" || action ? 9000 : 3500);
}

/** `look` is classes, as in "primary", "quiet small" or "danger". It is busy until `action` has finished. */
export function button(label, action, { symbol, look = "", ...attributes } = {}) {
  async function onclick(event) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action(event);
    } finally {
      element.ariaBusy = null;
    }
  }
  const element = el("button", { type: "button", class: look, onclick, ...attributes }, symbol && icon(symbol), label);
  return element;
}

export function iconButton(symbol, label, action, attributes) {
  return button(null, action, { symbol, look: "quiet square", title: label, "aria-label": label, ...attributes });
}

export const field = (label, control) => el("label.field", el("span", label), control);
export const badge = (text, kind = "", title) => el("span.badge", { class: kind, title }, text);
export const loading = (text = "Loading…") => el(".loading", { role: "status" }, text);
export const notice = (kind, ...content) => el(".notice", { class: kind }, icon("warning"), el("div", content));
export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
export const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function heading(title, summary, ...actions) {
  return el("header.heading", el("div", el("h1", title), summary && el("p.muted", summary)), el(".row", actions));
}

export function empty(symbol, title, text, ...actions) {
  return el(".empty", icon(symbol), el("h2", title), el("p", text), actions.length > 0 && el(".row", actions));
}

/** `choices` are [value, label]. */
export function select(choices, value, onchange, attributes) {
  return el("select", { value, onchange: (event) => onchange?.(event.target.value), ...attributes },
    choices.map(([own, label]) => el("option", { value: own }, label)));
}

/** Links that look like tabs. `choices` are [name, label, href]. */
export function tabs(choices, current) {
  return el("nav.tabs", choices.map(([name, label, href]) =>
    el("a", { href, "aria-current": name === current ? "page" : null }, label)));
}

/** `rows` are lists of cells' contents. */
export function table(headings, rows) {
  return el(".scroll", el("table.table",
    el("thead", el("tr", headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", rows.map((cells) => el("tr", cells.map((cell) => el("td", cell)))))));
}

/** Opens at once, and leaves the page when it is closed. */
export function dialog(title, ...content) {
  const element = el("dialog", { "aria-label": title, onclose: () => element.remove() },
    el("header.row.spread", el("h2", title), iconButton("close", "Close", () => element.close())),
    el(".stack", content));
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to whether the user agreed to something that cannot be undone. */
export function confirm(title, text, verb = "Delete") {
  const asking = dialog(title, el("p", text), el(".row.end",
    button("Cancel", () => asking.close(), { autofocus: true }),
    button(verb, () => asking.close("yes"), { look: "danger" })));
  return new Promise((resolve) => asking.addEventListener("close", () => resolve(asking.returnValue === "yes")));
}

/** Takes a file that is chosen or dropped, and is busy until `onfile` has finished. */
export function dropZone(label, hint, onfile, attributes) {
  async function take(file) {
    zone.ariaBusy = "true";
    try {
      if (file) await onfile(file);
    } finally {
      zone.ariaBusy = null;
      input.value = "";
    }
  }
  const input = el("input.unseen", { type: "file", onchange: () => take(input.files[0]), ...attributes });
  const zone = el("label.drop", icon("upload"), el("strong", label), el("span.muted", hint), input);
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
  return zone;
}

/** Chooses `app.pair` among the model's routes. `onchange` gets the pair, and whether it was swapped. */
export function pairPicker(app, onchange) {
  const routes = app.model.routes;
  const named = (tags) => [...new Set(tags)].map((tag) => [tag, app.languageName(tag)])
    .sort((one, other) => one[1].localeCompare(other[1]));
  const targetsOf = (source) => routes.filter((route) => route.source === source).map((route) => route.target);

  function choose(source, target, swapped = false) {
    const targets = targetsOf(source);
    app.pair = { source, target: [target, app.pair.source].find((tag) => targets.includes(tag)) ?? targets[0] };
    show();
    onchange?.(app.pair, swapped);
  }
  function show() {
    const { source, target } = app.pair;
    from.value = source;
    fill(into, [...select(named(targetsOf(source))).options]).value = target;
    swap.disabled = !targetsOf(target).includes(source);
  }
  const from = select(named(routes.map((route) => route.source)), null,
    (source) => choose(source, app.pair.target), { "aria-label": "Source language" });
  const into = select([], null, (target) => choose(app.pair.source, target), { "aria-label": "Target language" });
  const swap = iconButton("swap", "Swap languages", () => choose(app.pair.target, app.pair.source, true));
  show();
  return el(".pair", { role: "group", "aria-label": "Languages" }, from, swap, into);
}

/** The nodes of `text`, with `marks` of {start, end, kind, title}, which count code points and may overlap.
 *  A kind is a class: "doubtful", "term", "match", "hit", "added", "removed" or "lit". */
export function markedText(text, marks) {
  const characters = [...text];
  const cuts = [...new Set([0, characters.length, ...marks.flatMap((mark) => [mark.start, mark.end])])]
    .sort((one, other) => one - other);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const piece = characters.slice(start, end).join("");
    const over = marks.filter((mark) => mark.start <= start && end <= mark.end);
    const joined = (name, between) => over.map((mark) => mark[name]).filter(Boolean).join(between) || null;
    if (!over.length) return piece;
    return el("span", { class: joined("kind", " "), title: joined("title", "\n"), "data-start": start }, piece);
  });
}

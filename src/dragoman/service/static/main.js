// The shell. On #/NAME?a=b it loads views/NAME.js and views/NAME.css, and calls `render(root, app, {a: "b"})`.

import { askForKey, keyButton, missingPermission, takeKeyFromAddress } from "./account.js";
import { get, stored, withQuery } from "./api.js";
import { button, empty, loading, toast } from "./controls.js";
import { el, fill, icon } from "./dom.js";

const VIEWS = {
  translate: { title: "Translate", symbol: "translate" },
  documents: { title: "Documents", symbol: "document" },
  memory: { title: "Memory", symbol: "search" },
  routes: { title: "Routes", symbol: "grid" },
  align: { title: "Align", symbol: "align" },
  evaluate: { title: "Evaluate", symbol: "star" },
};
const main = document.getElementById("view");
const styles = {};
let visit = new AbortController();

const app = {
  model: null, // the answer of api/model
  /** Aborts when the user leaves the view. Take it at the start of `render`, for listeners, timers and calls. */
  get signal() {
    return visit.signal;
  },
  /** The {source, target} last chosen in any view. */
  get pair() {
    const { source, target } = app.route(stored.get("pair") ?? {}) ?? app.model.routes[0] ?? {};
    return { source, target };
  },
  set pair({ source, target }) {
    stored.set("pair", { source, target });
  },
  route: ({ source, target }) => app.model.routes.find((own) => own.source === source && own.target === target),
  can: (permission) => app.model.caller.permissions.includes(permission),
  /** What to show in place of something that the key does not allow. */
  missing: (permission) => missingPermission(app, permission),
  askForKey: () => askForKey(app),
  languageName: (tag) => app.model.languages[tag]?.name ?? tag,
  /** The attributes of an element that holds text in this language. */
  language(tag) {
    const known = app.model.languages[tag];
    return { lang: tag, dir: known ? (known.right_to_left ? "rtl" : "ltr") : "auto" };
  },
  link: (view, parameters) => withQuery(`#/${view}`, parameters),
  go: (view, parameters) => location.assign(app.link(view, parameters)),
  /** Notes the view's state in the address, without drawing it again. */
  note: (view, parameters) => history.replaceState(null, "", app.link(view, parameters)),
  restart() {
    app.model = null;
    return show();
  },
};

async function show() {
  if (takeKeyFromAddress()) app.model = null;
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [, asked, query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  const name = Object.hasOwn(VIEWS, asked) ? asked : "translate";
  const root = el(`.view.view-${name}`, loading());
  showNavigation(name);
  fill(main, root);
  try {
    const [view, model] = await Promise.all([import(`./views/${name}.js`), app.model ?? get("api/model"), styleOf(name)]);
    if (signal.aborted) return;
    app.model = model;
    showAccount();
    await view.render(fill(root), app, Object.fromEntries(new URLSearchParams(query)));
  } catch (error) {
    if (signal.aborted) return;
    showAccount();
    fill(root, failure(error));
  }
}

function showNavigation(current) {
  document.title = `${VIEWS[current].title} · Dragoman`;
  for (const link of document.querySelectorAll("#views a")) {
    link.ariaCurrent = link.hash === app.link(current) ? "page" : null;
  }
}

const showAccount = () => fill(document.getElementById("account"), keyButton(app));

function styleOf(name) {
  return (styles[name] ??= new Promise((done) =>
    document.head.append(el("link", { rel: "stylesheet", href: `static/views/${name}.css`, onload: done, onerror: done }))));
}

function failure(error) {
  if (!error.status) console.error(error);
  return [401, 403].includes(error.status)
    ? empty("key", "A key is needed", `${error.message}.`, button("Enter a key", app.askForKey, { look: "primary" }))
    : empty("warning", "This page could not be shown", error.message, button("Try again", app.restart));
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason?.name === "AbortError" || "status" in Object(event.reason)) event.preventDefault();
  if (event.reason?.name !== "AbortError") toast(event.reason?.message ?? "Something went wrong", "bad");
});
addEventListener("hashchange", show);
fill(document.getElementById("views"), Object.entries(VIEWS).map(([name, { title, symbol }]) =>
  el("a", { href: app.link(name) }, icon(symbol), title)));
show();

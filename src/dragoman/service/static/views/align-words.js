// The word links of one bead, as lines between two columns of tokens. Each change is saved at once.

import { get, put, remove, withQuery } from "../api.js";
import { badge, button, dialog } from "../controls.js";
import { el, fill, svg } from "../dom.js";
import { SIDES } from "./align-beads.js";

const ORIGINS = { model: "Proposed by the model", spelling: "Proposed by spelling alone", hand: "Saved" };

/** Resolves when the dialog is closed and all is saved. */
export async function editWords(state) {
  const path = withQuery(`${state.path}/beads/${state.at}/links`, { version: state.version });
  let words = await get(path);
  let held = null; // the [side, token] that waits for its partner
  let saving = Promise.resolve();
  const history = [];
  const columns = [words.source, words.target].map((tokens, side) => tokens.map((token, at) =>
    el("button.token", { type: "button", onclick: () => press(side, at), onfocus: () => rove(side, at) }, el("bdi", state.language(side), token))));
  const rows = Math.max(...columns.map((tokens) => tokens.length));
  const lines = svg("svg.lines", { viewBox: `0 0 100 ${rows}`, preserveAspectRatio: "none", "aria-hidden": true, style: { "--rows": rows } });
  const origin = el("span", { role: "status" });

  /** What the server has is shown once no later change is on its way. */
  function send(request) {
    const sent = saving.then(request).then((answer) => {
      state.noteLinks(state.bead, answer.by === "hand");
      if (saving === settled) show(answer);
    });
    const settled = (saving = sent.catch(() => fill(origin, badge("Not saved", "bad"))));
    return sent;
  }
  function save(links) {
    show({ ...words, links });
    return send(() => put(path, { links }));
  }
  function change(links) {
    history.push(words.links);
    return save(links);
  }
  function reset() {
    history.push(words.links);
    return send(() => remove(path).then(() => get(path)));
  }
  const undo = () => history.length && save(history.pop());

  function press(side, at) {
    if (held && held[0] !== side) return change(cycled(words.links, ...(side ? [held[1], at] : [at, held[1]])));
    held = held?.[1] === at ? null : [side, at];
    show(words);
  }
  function rove(side, at) {
    for (const token of columns.flat()) token.tabIndex = token === columns[side][at] ? 0 : -1;
  }
  function show(latest) {
    words = latest;
    const isHeld = (link) => held && link[held[0]] === held[1];
    fill(origin, badge(ORIGINS[words.by], words.by === "hand" ? "good" : ""));
    fill(lines, words.links.map(([i, j, sure]) => svg("path", {
      d: `M0 ${i + 0.5}C50 ${i + 0.5} 50 ${j + 0.5} 100 ${j + 0.5}`, class: `${sure ? "sure" : "possible"} ${isHeld([i, j]) ? "held" : ""}`,
    })));
    for (const side of SIDES) columns[side].forEach((token, at) => {
      const own = words.links.filter((link) => link[side] === at);
      const partners = own.map((link) => `${columns[1 - side][link[1 - side]].textContent} (${link[2] ? "sure" : "possible"})`);
      token.title = own.length ? `Linked to ${partners.join(", ")}` : "Not linked";
      token.ariaPressed = String(held?.[0] === side && held[1] === at);
      token.classList.toggle("lone", !own.length);
      token.classList.toggle("partner", held?.[0] !== side && own.some(isHeld));
    });
  }
  function onkeydown(event) {
    const side = columns.findIndex((tokens) => tokens.includes(event.target));
    const at = columns[side]?.indexOf(event.target);
    const to = { ArrowUp: [side, at - 1], ArrowDown: [side, at + 1], ArrowLeft: [0, at], ArrowRight: [1, at] }[event.key];
    if ((event.ctrlKey || event.metaKey) && event.key === "z") undo();
    else if (to && side >= 0) columns[to[0]][Math.min(to[1], columns[to[0]].length - 1)]?.focus();
    else return;
    event.preventDefault();
  }

  const box = dialog("Word links",
    el("p.muted", "Choose a word, then its counterpart: once for a sure link, again for a possible one, and again for none. Arrows and Space work too."),
    el(".columns-of-words", el("div", columns[0]), lines, el("div", columns[1])),
    el("footer.row.spread", origin, el(".row", button("Undo", undo, { symbol: "undo", look: "quiet" }),
      button("Start again", reset, { look: "quiet", title: "Forget the saved links" }),
      button("These are right", () => save(words.links).then(() => box.close()), { symbol: "check", look: "primary" }))));
  box.classList.add("word-links");
  box.addEventListener("keydown", onkeydown);
  addEventListener("hashchange", () => box.close(), { once: true });
  show(words);
  columns[0][0].focus();
  await new Promise((closed) => box.addEventListener("close", closed));
  await saving;
}

/** No link becomes a sure one, that a possible one, and that none. */
function cycled(links, i, j) {
  const old = links.find((link) => link[0] === i && link[1] === j);
  const others = links.filter((link) => link !== old);
  return old && !old[2] ? others : [...others, [i, j, !old]];
}

// Reviewing one alignment. Only the cursor's page of beads is drawn, so a book is as quick as a letter.

import { download } from "../api.js";
import { badge, button, count, dialog, heading, iconButton, loading, notice, table } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { Beads, SIDES, isPair } from "./align-beads.js";
import { languageName } from "./align-fields.js";
import { editWords } from "./align-words.js";

const PAGE = 50;
const STRETCHES = 120; // of the overview

/** Those with a `label` have a button. `can` says when they apply. */
function commandsOf(state) {
  const hasPicked = () => state.picked.some((side) => side.size);
  const hasNext = () => state.at + 1 < state.beads.length;
  const hasDoubts = () => state.beads.some(state.isDoubtful);
  return [
    { keys: ["Enter"], label: "Confirm", symbol: "check", help: "Confirm the bead, or take that back", run: () => state.confirm() },
    { keys: ["N"], label: "Next doubtful", symbol: "warning", help: "Go to the next doubtful bead", can: hasDoubts, run: () => state.seek(state.isDoubtful) },
    { keys: ["P"], help: "Go to the previous doubtful bead", run: () => state.seek(state.isDoubtful, -1) },
    { keys: ["U"], help: "Go to the next sentence with no match", run: () => state.seek((bead) => !isPair(bead)) },
    { keys: ["M"], label: "Merge", help: "Merge the bead with the next", can: hasNext, run: () => state.merge() },
    { keys: ["S"], label: "Split", help: "Split the bead before the sentence", can: () => state.bead.sides.flat().length > 1, run: () => state.split() },
    { keys: ["Shift+↑"], label: "Move up", help: "Move the sentence into the bead above", can: () => state.at > 0, run: () => state.move(-1) },
    { keys: ["Shift+↓"], label: "Move down", help: "Move the sentence into the bead below", can: hasNext, run: () => state.move(1) },
    { keys: ["Space"], help: "Pick the sentence, as does a click on its number", run: () => state.pick() },
    { keys: ["L"], label: "Link picked", help: "Make one bead of the picked sentences", can: hasPicked, run: () => state.linkPicked() },
    { keys: ["Escape"], help: "Pick none", run: state.unpick },
    { keys: ["W"], label: "Words", help: "Check the bead's word links", can: () => isPair(state.bead), run: () => editWords(state) },
    { keys: ["Ctrl+Z"], label: "Undo", symbol: "undo", help: "Undo", can: () => state.can_undo, run: () => state.edit({ action: "undo" }) },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], label: "Redo", help: "Redo", can: () => state.can_redo, run: () => state.edit({ action: "redo" }) },
    { keys: ["↓", "J"], help: "Go to the next bead", run: () => state.go(state.at + 1) },
    { keys: ["↑", "K"], help: "Go to the previous bead", run: () => state.go(state.at - 1) },
    { keys: ["→"], help: "Go to the bead's next sentence", run: () => state.go(state.at, state.nth + 1) },
    { keys: ["←"], help: "Go to its previous sentence", run: () => state.go(state.at, state.nth - 1) },
  ];
}

export async function review(root, app, id) {
  const { signal } = app;
  const state = new Beads(id);
  fill(root, loading());
  await state.load();
  if (signal.aborted) return;
  state.go(Number(sessionStorage.getItem(state.path)));

  // One after another, so that keys typed ahead of the server act on what they were meant for.
  let queue = Promise.resolve();
  function perform({ can, run }) {
    const done = queue.then(() => (can?.() ?? true) && run()).finally(show);
    queue = done.catch(() => {});
    done.then(); // a failure becomes a toast
  }
  const go = (at, nth) => perform({ run: () => state.go(at, nth) });
  const commands = commandsOf(state);
  const buttons = new Map(commands.filter((own) => own.label).map((own) => [own, button(own.label, () => perform(own),
    { symbol: own.symbol, look: own === commands[0] ? "small primary" : "small", title: `${own.help} (${own.keys[0]})` })]));
  const [tally, overview, list, pager] = [el(".row", { role: "status" }), el(".overview", { "aria-hidden": true }), el(".beads", { role: "list" }), el(".row.pager")];

  function show() {
    if (signal.aborted) return;
    const first = state.at - (state.at % PAGE);
    const shown = state.beads.slice(first, first + PAGE);
    sessionStorage.setItem(state.path, state.at);
    for (const [command, element] of buttons) element.disabled = command.can?.() === false;
    fill(tally, counts(state));
    fill(overview, stretches(state, go));
    fill(list, shown.map((bead, offset) => row(state, bead, first + offset, perform)));
    fill(pager, iconButton("back", "Previous page", () => go(first - PAGE), { disabled: !first }),
      el("span.muted.number", `${first + 1}–${first + shown.length} of ${count(state.beads.length, "bead")}`),
      iconButton("arrow", "Next page", () => go(first + PAGE), { disabled: first + PAGE >= state.beads.length }));
    list.querySelector("[tabindex='0']").focus({ preventScroll: true });
    list.querySelector(".current").scrollIntoView({ block: "nearest" });
  }
  addEventListener("keydown", (event) => {
    const command = commands.find((own) => own.keys.includes(nameOf(event)));
    const presses = ["Enter", " "].includes(event.key) && event.target.closest("a, button");
    if (!command || presses || event.altKey || document.querySelector("dialog")) return;
    event.preventDefault();
    perform(command);
  }, { signal });

  fill(root,
    el("a.row.back", { href: app.link("align") }, icon("back"), "All alignments"),
    heading(el("bdi", state.name), ["with ", el("bdi", state.facts.names[1])],
      button("Keys", () => showKeys(commands), { look: "quiet wide-only" }), button("Export", () => showExports(state), { symbol: "download" })),
    state.facts.notes.map((note) => notice("warn", note)),
    el("section.card.flush",
      el(".bar", el(".row.spread", el(".row.tools", { role: "group", "aria-label": "Edit" }, [...buttons.values()]), tally), overview),
      el(".bead.names", state.facts.languages.map((tag) => el("h3", languageName(tag))), el("h3", "Confidence")),
      list, pager));
  show();
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space" }[key];
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${name ?? (key.length === 1 ? key.toUpperCase() : key)}`;
}

function row(state, bead, at, perform) {
  function sentence(side, number, index) {
    const nth = side * bead.sides[0].length + index;
    function onclick({ target }) {
      perform({ run: () => { state.go(at, nth); if (target.matches(".index")) state.pick(); } });
    }
    const tabindex = at === state.at && nth === state.nth ? 0 : -1;
    return el(".sentence", { role: "checkbox", "aria-checked": state.picked[side].has(number), "aria-describedby": `verdict-${at}`, tabindex, onclick },
      el("span.index.number", { title: "Pick this sentence" }, number),
      el("span.text.grow", state.language(side), state.sentences[side][number]));
  }
  const kind = bead.confirmed ? "good" : state.isDoubtful(bead) ? "warn" : "";
  return el(".bead", { role: "listitem", class: `${kind} ${at === state.at ? "current" : ""}` },
    SIDES.map((side) => el(".side", bead.sides[side].map((number, index) => sentence(side, number, index)),
      !bead.sides[side].length && el("span.none", "No match"))),
    el(".verdict", { id: `verdict-${at}` }, badge(verdict(bead), kind), state.hasLinks(bead) && badge("Words", "accent", "Its word links are saved")));
}

function verdict({ confirmed, confidence }) {
  if (confirmed) return "Confirmed";
  return confidence === null ? "Changed" : `${Math.floor(confidence * 100)}%`;
}

function counts(state) {
  const doubtful = state.beads.filter(state.isDoubtful).length;
  const confirmed = state.beads.filter((bead) => bead.confirmed).length;
  return [badge(`${doubtful.toLocaleString("en")} doubtful`, doubtful ? "warn" : ""), badge(`${confirmed.toLocaleString("en")} confirmed`, confirmed ? "good" : "")];
}

function stretches(state, go) {
  const size = Math.ceil(state.beads.length / STRETCHES);
  return Array.from({ length: Math.ceil(state.beads.length / size) }, (_, number) => {
    const beads = state.beads.slice(number * size, (number + 1) * size);
    const doubt = beads.findIndex(state.isDoubtful);
    const kind = doubt >= 0 ? "warn" : beads.every((bead) => bead.confirmed) ? "good" : "";
    const here = Math.floor(state.at / size) === number ? "here" : "";
    return el("span", { class: `${kind} ${here}`, onclick: () => go(number * size + Math.max(doubt, 0)) });
  });
}

function showKeys(commands) {
  dialog("Keys", table(["Key", "Effect"], commands.map(({ keys, help }) => [el(".row", keys.map((key) => el("kbd", key))), help])));
}

function showExports(state) {
  const pairs = state.beads.filter(isPair);
  const linked = pairs.filter(state.hasLinks).length;
  const open = state.beads.filter((bead) => !bead.confirmed).length;
  const choice = (format, title, text, disabled) => el(".row", el(".grow", el("strong", title), el("p.muted", text)),
    button("Download", () => download(`${state.path}/export`, undefined, { format }), { disabled, "aria-label": `Download ${title}` }));
  dialog("Export",
    choice("tmx", "TMX", `${count(pairs.length, "pair")}: ${pairs.filter((bead) => bead.confirmed).length} confirmed as your work, and the rest marked as aligned.`),
    choice("beads", "Gold beads", `All beads, with the sentences. Not confirmed yet: ${open.toLocaleString("en")}.`),
    choice("links", "Gold links", `${count(linked, "bead")} with saved word links, and the tokenised text.`, !linked));
}

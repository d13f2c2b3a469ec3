// Translating as the user types.

import { button, count, empty, iconButton, notice, pairPicker, select } from "../controls.js";
import { debounce, el, fill } from "../dom.js";
import { routeName, votersOf } from "../showing.js";
import { offerAlternatives } from "./translate/alternatives.js";
import { Draft } from "./translate/draft.js";
import { Editor } from "./translate/editor.js";
import { glossaryPicker } from "./translate/glossaries.js";
import { Panes } from "./translate/panes.js";
import { lengthOf } from "./translate/spans.js";
import { legend, remarksOn } from "./translate/verdicts.js";
import { explanation } from "./translate/why.js";

const LONGEST = 20_000; // characters. More is work for the documents view.
const PAUSE = 180; // milliseconds after a keystroke
let typed = ""; // It outlasts a visit to another view.

export async function render(root, app) {
  if (!app.model.routes.length) return fill(root, empty("translate", "Nothing to translate with", "This model has no language pair."));
  const { signal } = app;
  const draft = new Draft();
  const routes = el("span.choice");
  const counter = el("span.muted.small.number");
  const remarks = el(".remarks", { "aria-live": "polite" });
  const reasons = el("div");
  const why = el("details.card.why", { open: true, hidden: true }, el("summary", el("h2", "Why this translation")), reasons);
  const panes = new Panes({ onselect: turnTo, onword });
  const editor = new Editor(app, draft, { redraw: show, retranslate });
  const glossaries = await glossaryPicker(app, translate);
  const translateSoon = debounce(translate, PAUSE);
  let request = new AbortController();
  let current = 0; // the number of the sentence to explain
  let route = "auto";
  let explained = null;

  function ontyping() {
    typed = panes.input.value;
    counter.textContent = `${lengthOf(typed).toLocaleString("en")} / ${LONGEST.toLocaleString("en")}`;
    request.abort();
    panes.unmark();
    panes.output.ariaBusy = "true";
    translateSoon();
  }

  function setText(text) {
    panes.input.value = text;
    ontyping();
  }

  async function translate() {
    request.abort();
    const wanted = AbortSignal.any([(request = new AbortController()).signal, signal]);
    panes.output.ariaBusy = "true";
    try {
      if (lengthOf(typed) > LONGEST) throw Error(`The limit here is ${count(LONGEST, "character")}. Save the text as a file, and open it under Documents.`);
      await draft.update(typed, { ...app.pair, route, glossary: glossaries.chosen() }, wanted, show);
    } catch (error) {
      if (wanted.aborted) return;
      draft.sentences = [];
      show();
      fill(remarks, notice("bad", el(".row", error.message, button("Try again", translate, { look: "small" }))));
    }
    panes.output.ariaBusy = null;
  }

  function retranslate() {
    draft.known.clear();
    return translate();
  }

  function show() {
    panes.show(draft);
    if (panes.mirror.textContent !== `${typed}\n`) panes.unmark();
    editor.show();
    panes.output.hidden = editor.isOpen;
    fill(remarks, remarksOn(draft.translated));
    explain();
  }

  function onword(sentence, word, anchor) {
    offerAlternatives(app, sentence, word, anchor, (translation) => {
      sentence.translation = translation;
      show();
      panes.focus(sentence, word.start);
    });
  }

  function turnTo(sentence) {
    current = Math.max(0, draft.sentences.indexOf(sentence));
    explain();
  }

  function explain() {
    const sentence = draft.sentences[current] ?? draft.sentences.at(-1);
    why.hidden = !sentence?.machine;
    if (why.hidden || !why.open || explained === sentence.machine) return;
    explained = sentence.machine;
    fill(reasons, explanation(app, sentence));
  }

  function chooseRoute(chosen) {
    route = chosen;
    translate();
  }

  function clear() {
    setText("");
    panes.input.focus();
  }

  function showPair() {
    const { route: usual, available } = app.route(app.pair);
    const others = [...new Set([available, ...votersOf(available)])].filter((own) => own !== usual);
    if (!others.includes(route)) route = "auto";
    const choices = [["auto", `Auto: ${routeName(app, usual)}`], ...others.map((own) => [own, routeName(app, own)])];
    fill(routes, select(choices, route, chooseRoute, { "aria-label": "Route" }));
    for (const element of [panes.input, panes.mirror]) Object.assign(element, app.language(app.pair.source));
    Object.assign(panes.output, app.language(app.pair.target));
    glossaries.show();
  }

  function onpair(_, swapped) {
    showPair();
    setText(swapped && draft.sentences.length && !panes.output.ariaBusy ? draft.text : typed);
  }

  panes.input.oninput = ontyping;
  why.ontoggle = explain;
  fill(root,
    el("h1.unseen", "Translate"),
    el(".row.spread.ways", pairPicker(app, onpair), el(".row.options", routes, glossaries.element)),
    el(".card.flush.panes",
      el(".pane.source", el(".typing", panes.mirror, panes.input),
        el("footer.row.spread", counter, iconButton("close", "Clear the text", clear))),
      el(".pane.target", panes.output, editor.boxes, editor.footer)),
    el("p.unseen", { id: "word-keys" }, "The arrow keys move from word to word, and Enter offers alternatives."),
    remarks, legend(), why);
  showPair();
  setText(typed);
  panes.input.focus();
}

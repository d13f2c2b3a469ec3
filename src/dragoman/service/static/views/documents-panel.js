// What there is to know of the current segment: its tags, checks, terms and matches.

import { badge, button, dialog, markedText, notice } from "../controls.js";
import { el, fill } from "../dom.js";
import { chip, isTag, missingTags } from "./documents-tags.js";

const KEYS = [
  ["Enter", "Confirm, and go to the next unconfirmed segment"],
  ["Alt ↓", "Next segment"],
  ["Alt ↑", "Previous segment"],
  ["Alt L", "Least confident segment"],
  ["Alt G", "Next flagged segment"],
  ["Alt C", "Copy the source"],
  ["Alt M", "Insert the best match"],
  ["Alt T", "Place the next missing tag, around what is selected"],
  ["Alt 1–9", "Move that tag to the caret, or around what is selected"],
  ["Ctrl Z", "Undo; with Shift, redo"],
];

export function showKeys() {
  dialog("Keyboard", el("dl.document-keys", KEYS.map(([keys, what]) =>
    [el("dt", keys.split(" ").map((key) => el("kbd", key))), el("dd", what)])));
}

export function segmentPanel(app, about, actions) {
  // A click here must leave the caret where it is.
  const element = el("aside.card.stack.panel", {
    "aria-label": "Current segment", onmousedown: (event) => event.target.closest("button") && event.preventDefault(),
  });
  const section = (title, items) => items.length > 0 && el("section", el("h3", title), items);

  function tagButton(segment, number) {
    const missing = missingTags(segment).includes(number);
    return button(segment.source.filter((part) => isTag(part) && Math.abs(part) === number).map((part) => chip(part, segment.tags)),
      () => actions.placeTag(number),
      { look: `small${missing ? " missing" : ""}`, "aria-label": `${missing ? "Place" : "Move"} tag ${number}` });
  }
  function term(segment, { span, wording }) {
    const source = [...segment.source.filter((part) => !isTag(part)).join("")].slice(span.start, span.end).join("");
    return el(".row.spread", el("span", app.language(about.source), source),
      button(el("span.term", app.language(about.target), wording), () => actions.type(wording), { look: "quiet small", title: "Insert" }));
  }
  function offer({ match, differences, target }) {
    const marks = differences.map((own) => ({ ...own.source, kind: "hit" }));
    return el(".offer",
      el(".row.spread", badge(`${match.percent}%${match.correction ? " · correction" : ""}`, match.percent === 100 ? "good" : ""),
        button("Insert", () => actions.replace(target), { look: "quiet small" })),
      el("p.muted", app.language(about.source), markedText(match.source, marks)),
      el("p", app.language(about.target), match.translation || match.target));
  }
  function show(segment, matches) {
    const missing = missingTags(segment);
    fill(element,
      el(".row.spread.wide-only", el("h2", `Segment ${segment.number + 1}`), el("span.muted.small", segment.key || segment.place)),
      el(".row", button("Confirm", actions.confirm, { symbol: "check", look: "primary grow", title: "Enter" }),
        button("Copy source", actions.copySource, { title: "Alt+C" })),
      missing.length > 0 && notice("bad", `Missing: tag ${missing.join(", ")}. Select its words, and press Alt+T or its button.`),
      segment.flags.map(({ kind, detail }) => notice("warn", el("strong.kind", kind), ": ", el("bdi", detail))),
      segment.tags.length > 0 && el("section", el("h3.wide-only", "Tags"), el(".row", segment.tags.map((_, at) => tagButton(segment, at + 1)))),
      section("Terms", segment.terms.map((own) => term(segment, own))),
      section("Memory", matches.map(offer)));
  }
  return { element, show };
}

// The segments side by side. Only the blocks that come near the screen are built.

import { badge } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { missingTags, rowNodes } from "./documents-tags.js";

const BLOCK = 20;

/** `onnear` hears when other blocks are near the screen. */
export function segmentGrid(app, about, segments, onnear) {
  const rows = new Map();
  const near = new Set();
  const blocks = Array.from({ length: Math.ceil(segments.length / BLOCK) }, (_, at) => el(".block", { "data-start": at * BLOCK }));
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      near[isIntersecting ? "add" : "delete"](Number(target.dataset.start));
      if (isIntersecting) build(Number(target.dataset.start));
    }
    onnear();
  }, { rootMargin: "400px" });
  for (const block of blocks) watcher.observe(block);
  app.signal.addEventListener("abort", () => watcher.disconnect());

  function build(number) {
    const block = blocks[Math.floor(number / BLOCK)];
    const start = Number(block.dataset.start);
    if (!block.firstChild) fill(block, segments.slice(start, start + BLOCK).map(newRow));
    return rows.get(number);
  }
  function newRow({ number, place }) {
    const row = el(".segment", { "data-number": number },
      el("span.count.muted.number", { title: place }, number + 1),
      el(".source.text", { ...app.language(about.source), id: `source-${number}` }),
      el(".target.text", {
        ...app.language(about.target), contenteditable: "true", role: "textbox", enterkeyhint: "next",
        "aria-label": `Translation ${number + 1}`, "aria-describedby": `source-${number}`,
      }),
      el(".state"));
    rows.set(number, row);
    draw(number);
    return row;
  }
  function drawState(number) {
    const row = rows.get(number);
    if (!row) return;
    row.dataset.state = segments[number].state;
    fill(row.lastChild, stateOf(segments[number]));
  }
  function draw(number) {
    const { source, target, tags, terms, doubtful } = segments[number];
    const [, sourceCell, targetCell] = rows.get(number)?.children ?? [];
    if (!sourceCell) return;
    fill(sourceCell, rowNodes(source, tags, terms.map(({ span, wording }) => ({ ...span, kind: "term", title: wording }))));
    fill(targetCell, rowNodes(target, tags, doubtful.map((span) => ({ ...span, kind: "doubtful" }))));
    drawState(number);
  }
  return {
    element: el(".card.flush.grid",
      el(".segment.titles", el("span"), el("h3", app.languageName(about.source)), el("h3", app.languageName(about.target))), blocks),
    draw,
    drawState,
    cell: (number) => build(number).children[2],
    /** The stretches near the screen, the one with this segment first. */
    near: (number) => [...new Set([number - (number % BLOCK), ...near])].map((start) => ({ start, count: BLOCK })),
  };
}

export const isFlagged = (segment) => segment.flags.length > 0 || missingTags(segment).length > 0;

function stateOf(segment) {
  const warning = isFlagged(segment) && el("span.flagged", { role: "img", "aria-label": "Flagged", title: "Flagged" }, icon("warning"));
  return [warning, originOf(segment)];
}

function originOf({ state, confidence, match, improved }) {
  if (state === "confirmed") return el("span.done", { role: "img", "aria-label": "Confirmed", title: "Confirmed" }, icon("check"));
  if (state === "edited") return badge("Draft");
  if (state === "repeated") return badge("Repeat", "accent", "Taken from a segment that you confirmed");
  if (improved) return badge("Updated", "accent", "Translated again with your corrections");
  if (match?.percent === 100) return badge("Memory", "good", "An exact match");
  if (confidence === null) return null;
  return badge(`${Math.round(100 * confidence)}%`, confidence < 0.5 ? "warn" : "", "The share of its words that should need no edit");
}

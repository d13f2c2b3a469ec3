// How far a document has got.

import { count } from "../controls.js";
import { el } from "../dom.js";

export const isWaiting = ({ state }) => state === "queued" || state === "running";

export const pairName = (app, { source, target }) =>
  source && target && `${app.languageName(source)} → ${app.languageName(target)}`;

/** Resolves to whether the view is still shown. */
export const pause = (milliseconds, signal) =>
  new Promise((resolve) => setTimeout(() => resolve(!signal.aborted), milliseconds));

export function progressOf(own) {
  if (own.state === "queued") return bar("Waiting for its turn", 0, 1);
  if (isWaiting(own) && !own.segments) return bar("Reading the document", 0, 1);
  if (isWaiting(own)) {
    return bar(`Translated ${own.translated.toLocaleString("en")} of ${count(own.segments, "segment")}`, own.translated, own.segments);
  }
  if (!own.segments) return bar("Nothing to translate", 0, 1);
  if (own.confirmed === own.segments) return bar(`All ${count(own.words, "word")} confirmed`, 1, 1);
  return bar(`${own.confirmed_words.toLocaleString("en")} of ${count(own.words, "word")} confirmed`, own.confirmed_words, own.words);
}

function bar(label, value, max) {
  return el(".meter", el("span.small.muted.number", label), el("progress", { value, max, "aria-label": label }));
}

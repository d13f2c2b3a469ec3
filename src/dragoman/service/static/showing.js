// How the views show what a model tells of its routes and its memory.

import { badge, markedText } from "./controls.js";
import { el } from "./dom.js";

const WAYS = { via: "via", table: "table bridge through", data: "data bridge through" };

/** "direct+via:fr,es" has the voters "direct", "via:fr" and "via:es". */
export function votersOf(route) {
  return route.split("+").flatMap((part) => {
    const [way, pivots] = part.split(":");
    return pivots ? pivots.split(",").map((pivot) => `${way}:${pivot}`) : way;
  });
}

/** As in "Direct + via French, Spanish". An outside engine keeps its name. */
export function routeName(app, route) {
  const parts = route.split("+").map((part) => {
    const [way, pivots] = part.split(":");
    return pivots ? `${WAYS[way] ?? way} ${pivots.split(",").map(app.languageName).join(", ")}` : way;
  });
  return parts.join(" + ").replace(/^(direct|via|table|data)\b/, (word) => word[0].toUpperCase() + word.slice(1));
}

export function share(value) {
  return el("span.share", el("progress", { value, "aria-hidden": true }), el("span.number", `${Math.round(100 * value)}%`));
}

export function provenance({ origin, date, correction, doubt }) {
  return [
    correction > 0 && badge("correction", "accent"),
    doubt && badge(doubt, "warn"),
    el("span.muted.small", [origin, date.slice(0, 10)].filter(Boolean).join(" · ")),
  ];
}

/** A stored pair. The words that only its source has are struck out, and those that only `query` has are put in. */
export function matchCard(app, pair, { match, differences }, query) {
  const [stored, asked] = [[...match.source], [...query]];
  const piece = (characters, start, end) => characters.slice(start, end).join("");
  const source = differences.map(({ source: old, query: wanted }, index) => [
    piece(stored, differences[index - 1]?.source.end ?? 0, old.start),
    old.start < old.end && el("del.removed", piece(stored, old.start, old.end)),
    wanted.start < wanted.end && [old.end > 0 && " ", el("ins.added", piece(asked, wanted.start, wanted.end)), old.end === 0 && " "],
  ]);
  return el("article.stored",
    el(".row", badge(`${match.percent}% ${match.kind}`, match.percent < 100 ? "warn" : "good"), provenance(match)),
    el(".text", app.language(pair.source), source, piece(stored, differences.at(-1)?.source.end ?? 0)),
    el(".text", app.language(pair.target), match.target));
}

export function citationCard(app, pair, citation) {
  const side = (name) => el(".text", app.language(pair[name]),
    markedText(citation[name], citation[`${name}_spans`].map((span) => ({ ...span, kind: "hit" }))));
  return el("article.stored", el(".row", provenance(citation)), side("source"), side("target"));
}

// Reckoning with the spans of a translation. They count code points.

export const overlap = (one, other) => one.start < other.end && other.start < one.end;
export const lengthOf = (text) => [...text].length;
export const textOf = (text, { start, end }) => [...text].slice(start, end).join("");
const inOrder = (spans) => spans.toSorted((one, other) => one.start - other.start);

/** The spans on the other side that are linked to any of these, which are on `side`. */
export function counterparts({ links }, side, spans) {
  return links.filter((link) => spans.some((span) => overlap(link[side], span)))
    .map((link) => link[side === "source" ? "target" : "source"]);
}

/** The engine's words, and the browser's where it names none. */
export function wordsOf({ text, words }) {
  const found = words.map((word) => word.span);
  let start = 0;
  for (const { segment, isWordLike } of new Intl.Segmenter("en", { granularity: "word" }).segment(text)) {
    const span = { start, end: (start += lengthOf(segment)) };
    if (isWordLike && !words.some((word) => overlap(word.span, span))) found.push(span);
  }
  return inOrder(found);
}

/** The stretches of a translation that render these spans of its source. */
export function renderings(translation, sources) {
  const runs = [];
  for (const span of inOrder(counterparts(translation, "source", sources))) {
    const last = runs.at(-1);
    const touches = last && /^[\s'’-]*$/.test(textOf(translation.text, { start: last.end, end: span.start }));
    if (touches) last.end = Math.max(last.end, span.end);
    else runs.push({ ...span });
  }
  return runs;
}

/** The translation with `wording` in place of `span`. The wording takes over its links, and is not in doubt. */
export function replaced(translation, span, wording, { linked = true } = {}) {
  const characters = [...translation.text];
  const text = characters.slice(0, span.start).join("") + wording + characters.slice(span.end).join("");
  const put = { start: span.start, end: span.start + lengthOf(wording) };
  const shift = put.end - span.end;
  const moved = (own) => (own.start < span.end ? own : { start: own.start + shift, end: own.end + shift });
  const links = translation.links
    .filter((link) => (linked && wording) || !overlap(link.target, span))
    .map((link) => ({ ...link, target: overlap(link.target, span) ? put : moved(link.target) }));
  const words = translation.words.filter((word) => !overlap(word.span, span))
    .map((word) => ({ ...word, span: moved(word.span) }));
  return { ...translation, text, links, words };
}

/** The translation as somebody has retyped it. What they left alone at either end keeps its links. */
export function retyped(translation, text) {
  const [before, after] = [translation.text, text].map((own) => own.split(/(\s+)/));
  const span = { start: 0, end: lengthOf(translation.text) };
  for (; before.length && before[0] === after[0]; after.shift()) span.start += lengthOf(before.shift());
  for (; before.length && before.at(-1) === after.at(-1); after.pop()) span.end -= lengthOf(before.pop());
  return replaced(translation, span, after.join(""), { linked: before.length === 1 && after.length === 1 });
}

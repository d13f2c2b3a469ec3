// Text with tags as chips. A row is a list of texts and numbers: 2 is the second tag, and -2 closes it.

import { markedText } from "../controls.js";
import { el } from "../dom.js";

export const isTag = (part) => typeof part === "number";
export const sameRow = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const missingTags = ({ source, target }) =>
  [...new Set(source.filter((part) => isTag(part) && !target.includes(part)).map(Math.abs))];

/** `marks` count the code points of its text without the tags. */
export function rowNodes(row, tags, marks = []) {
  let done = 0;
  return row.map((part) => {
    if (isTag(part)) return chip(part, tags);
    const [start, length] = [done, [...part].length];
    done += length;
    const within = (offset) => Math.min(Math.max(offset - start, 0), length);
    return markedText(part, marks.map((mark) => ({ ...mark, start: within(mark.start), end: within(mark.end) })));
  });
}

export function chip(part, tags) {
  const number = Math.abs(part);
  const { paired, text } = tags[number - 1];
  const role = paired ? (part > 0 ? "opens" : "closes") : "alone";
  const title = `${{ opens: "Start of tag", closes: "End of tag", alone: "Tag" }[role]} ${number}${text.trim() && `: ${text}`}`;
  const shown = text.trim().replace(/^(.{23}).{2,}/su, "$1…") || { "\n": "↵", "\t": "⇥" }[text] || String(number);
  return el(`span.chip.${role}`, { contenteditable: "false", draggable: "true", "data-tag": part, role: "img", "aria-label": title, title }, shown);
}

/** Each UTF-16 unit and each tag, which is also how places in a cell are counted. */
export const atomsOf = (row) => row.flatMap((part) => (isTag(part) ? part : part.split("")));

export function joined(atoms) {
  const row = [];
  for (const atom of atoms) {
    if (typeof atom === "string" && typeof row.at(-1) === "string") row[row.length - 1] += atom;
    else if (atom !== "") row.push(atom);
  }
  return row;
}

function leaves(node) {
  return node.nodeType === Node.TEXT_NODE || node.dataset?.tag ? [node] : [...node.childNodes].flatMap(leaves);
}

export const readRow = (cell) => joined(leaves(cell).map((leaf) => leaf.data ?? Number(leaf.dataset.tag)));

export function placeOf(cell, node, offset) {
  const range = new Range();
  range.setStart(cell, 0);
  range.setEnd(node, offset);
  return atomsOf(readRow(range.cloneContents())).length;
}

/** The start and the end of what is selected; or twice the end of the cell, if the caret is elsewhere. */
export function selectionIn(cell) {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !cell.contains(range.commonAncestorContainer)) return Array(2).fill(atomsOf(readRow(cell)).length);
  return [placeOf(cell, range.startContainer, range.startOffset), placeOf(cell, range.endContainer, range.endOffset)];
}

export function putCaret(cell, place) {
  for (const leaf of leaves(cell)) {
    if (leaf.data !== undefined && place <= leaf.length) return getSelection().collapse(leaf, place);
    if (place === 0) return getSelection().collapse(cell, [...cell.childNodes].indexOf(leaf));
    place -= leaf.length ?? 1;
  }
  getSelection().collapse(cell, cell.childNodes.length);
}

/** Takes `parts` from wherever they are to these `places`. Gives the row, and the place after the last. */
export function withTags(row, parts, places) {
  const atoms = [...atomsOf(row), ""].flatMap((atom, at) =>
    [...parts.filter((_, index) => places[index] === at), ...(parts.includes(atom) ? [] : [atom])]);
  return [joined(atoms), atoms.indexOf(parts.at(-1)) + 1];
}

// Editing the current segment: typing, pasting, moving tags, and undoing any of those.

import { atomsOf, isTag, joined, missingTags, placeOf, putCaret, readRow, sameRow, selectionIn, withTags } from "./documents-tags.js";

const ROW = "application/x-dragoman-row";
const ONE_STEP = 800; // milliseconds within which keystrokes are undone together

/** `current` gives the segment, and `onedit` hears that its target has changed. */
export function typing(grid, current, onedit) {
  let history = { number: -1 };
  let dragged = null;
  const cell = () => grid.cell(current().number);

  function steps() {
    if (history.number !== current().number) history = { number: current().number, undo: [], redo: [], typed: 0 };
    return history;
  }
  function change(target, typed = 0) {
    if (sameRow(target, current().target)) return;
    if (!typed || typed - steps().typed > ONE_STEP) steps().undo.push(current().target);
    Object.assign(steps(), { typed, redo: [] });
    onedit(target);
  }
  function show(caret) {
    grid.draw(current().number);
    cell().focus();
    putCaret(cell(), caret);
  }
  function replace(target, caret = Infinity) {
    change(target);
    show(caret);
  }
  function travel(from, to) {
    if (!steps()[from].length) return;
    history[to].push(current().target);
    history.typed = 0;
    onedit(history[from].pop());
    show(Infinity);
  }
  function placeTag(number = missingTags(current())[0]) {
    const { source, target } = current();
    const [start, end] = selectionIn(cell());
    const halves = source.filter((part) => isTag(part) && Math.abs(part) === number);
    const lacking = halves.filter((part) => !target.includes(part));
    const parts = start === end && lacking.length ? lacking : halves;
    if (!parts.length) return;
    const [row, caret] = withTags(target, parts, parts.length > 1 ? [start, end] : [end]);
    replace(row, caret - (parts.length > 1 && start === end));
  }
  function type(text) {
    cell().focus();
    document.execCommand("insertText", false, text.replace(/[\r\n]+/g, " "));
  }
  /** Tags that were cut with their words come back with them. */
  function paste(event) {
    event.preventDefault();
    const copied = event.clipboardData.getData(ROW);
    if (!copied) return type(event.clipboardData.getData("text/plain"));
    const added = atomsOf(JSON.parse(copied)).filter((atom) => !isTag(atom) || current().source.includes(atom));
    const [atoms, [start, end]] = [atomsOf(current().target), selectionIn(cell())];
    const [before, after] = [atoms.slice(0, start), atoms.slice(end)]
      .map((side) => side.filter((atom) => !isTag(atom) || !added.includes(atom)));
    replace(joined([...before, ...added, ...after]), before.length + added.length);
  }
  function drop(event) {
    event.preventDefault();
    const at = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    if (!at || dragged === null || !cell().contains(at.offsetNode)) return;
    replace(...withTags(current().target, [dragged], [placeOf(cell(), at.offsetNode, at.offset)]));
  }
  const listeners = {
    input: (event) => change(readRow(cell()), event.timeStamp),
    beforeinput(event) {
      // Formatting and new lines have no place in a segment.
      if (/^(format|history|insertParagraph|insertLineBreak)/.test(event.inputType)) event.preventDefault();
      if (event.inputType === "historyUndo") travel("undo", "redo");
      if (event.inputType === "historyRedo") travel("redo", "undo");
    },
    copy,
    cut(event) {
      if (copy(event) && cell().contains(event.target)) document.execCommand("delete");
    },
    paste,
    dragstart(event) {
      const own = event.target.dataset?.tag && cell().parentNode.contains(event.target);
      dragged = own ? Number(event.target.dataset.tag) : null;
      if (own) event.dataTransfer.setData("text/plain", event.target.textContent);
      else event.preventDefault();
    },
    dragend: () => (dragged = null),
    drop,
  };
  for (const entry of Object.entries(listeners)) grid.element.addEventListener(...entry);
  return { replace, placeTag, type, undo: () => travel("undo", "redo"), redo: () => travel("redo", "undo") };
}

function copy(event) {
  const row = getSelection().rangeCount ? readRow(getSelection().getRangeAt(0).cloneContents()) : [];
  if (!row.some(isTag)) return false;
  event.preventDefault();
  event.clipboardData.setData("text/plain", row.filter((part) => !isTag(part)).join(""));
  event.clipboardData.setData(ROW, JSON.stringify(row));
  return true;
}

// Post-editing one document.

import { download, get, post } from "../api.js";
import { button, count, empty, loading, notice, toast } from "../controls.js";
import { debounce, el, fill, icon } from "../dom.js";
import { isFlagged, segmentGrid } from "./documents-grid.js";
import { segmentPanel, showKeys } from "./documents-panel.js";
import { saver } from "./documents-saving.js";
import { isWaiting, pairName, pause, progressOf } from "./documents-status.js";
import { missingTags, putCaret, sameRow } from "./documents-tags.js";
import { typing } from "./documents-typing.js";

const PAGE = 1000;
const isOpen = (segment) => segment.state !== "confirmed";

export async function openDesk(root, app, path, first) {
  const { signal } = app;
  let about = await get(path, {}, { signal });
  const status = el(".job", { role: "status" });
  const card = (...content) => fill(root, titleOf(app, about), el(".card", content));
  if (isWaiting(about)) card(el(".empty", icon("document"), el("h2", "Translating"), el("p", "You can leave this page meanwhile."), status));
  while (isWaiting(about)) {
    fill(status, progressOf(about));
    await pause(400, signal);
    about = await get(path, {}, { signal }).catch((error) => (error.status === 0 ? about : Promise.reject(error)));
  }
  if (about.state === "failed") return card(empty("warning", "This document could not be translated", about.error));
  if (!about.segments) {
    return card(empty("check", "Nothing to translate", about.kept ? "All its text has a translation already." : "It has no text."));
  }
  card(loading());
  await saver(path, { onsaved() {}, onrefused() {}, onstate() {} }).flush(); // what an earlier visit could not send
  const segments = [];
  while (segments.length < about.segments) {
    segments.push(...(await get(`${path}/segments`, { start: segments.length, count: PAGE }, { signal })).segments);
  }
  desk(root, app, path, about, segments, segments[first] ?? segments.find(isOpen) ?? segments[0]);
}

function titleOf(app, about) {
  return el("header.title",
    el("a.button.quiet.square", { href: app.link("documents"), "aria-label": "All documents", title: "All documents" }, icon("back")),
    el(".grow", el("h1", el("bdi", about.name)),
      el("p.muted.small", [pairName(app, about), about.segments > 0 && count(about.segments, "segment"), about.glossary].filter(Boolean).join(" · "))));
}

function desk(root, app, path, about, segments, current) {
  const { signal } = app;
  const [progress, saved] = [el(".status"), el("span.saved.muted.small", { role: "status" })];
  const fresh = new Set(); // the starts of the stretches that have been translated since the last lesson
  let doubted = null; // where the last jump to the least confident went, so that the next goes on
  let [matches, taught] = [[], segments.some((own) => own.correction)];

  const grid = segmentGrid(app, about, segments, debounce(refresh, 150));
  const edits = saver(path, { onsaved, onrefused, onstate: (state) => fill(saved, state) });
  const keys = typing(grid, () => current, (target) => store(current, { target, state: "edited", doubtful: [] }));
  const actions = { ...keys, confirm, copySource: () => keys.replace(current.source) };
  const panel = segmentPanel(app, about, actions);

  function store(segment, changes) {
    const recount = isOpen(segment) !== isOpen(changes);
    edits.save(Object.assign(segment, changes), !isOpen(segment));
    grid.drawState(segment.number);
    panel.show(current, matches);
    if (recount) showProgress();
  }
  function showProgress() {
    const done = segments.filter((own) => !isOpen(own));
    fill(progress, progressOf({ ...about, confirmed: done.length, confirmed_words: done.reduce((sum, own) => sum + own.words, 0) }));
  }
  function confirm() {
    const [missing] = missingTags(current);
    if (missing) return toast(`Tag ${missing} is missing. Select its words and press Alt+T.`, "bad");
    store(current, { state: "confirmed", doubtful: [] });
    const next = following(isOpen);
    grid.draw(current.number);
    go(next ?? current);
    if (!next) toast("Every segment is confirmed", "good", button("Download", save, { look: "small" }));
  }
  function onsaved({ segment, repeated }) {
    if (!edits.isUnsaved(segment.number)) {
      Object.assign(segments[segment.number], { flags: segment.flags, correction: segment.correction });
      grid.drawState(segment.number);
    }
    repeated.forEach(takeOver);
    panel.show(current, matches);
    if (isOpen(segment) || !app.can("correct")) return;
    taught = true;
    fresh.clear();
    refresh();
  }
  function onrefused(number, error, edit) {
    toast(`Segment ${number + 1}: ${error.message}`, "bad");
    if (!edit.confirmed || edits.isUnsaved(number)) return;
    store(segments[number], { state: "edited" });
  }
  /** The server's newer wording, unless the translator has been at the segment meanwhile. */
  function takeOver(newer) {
    const own = segments[newer.number];
    if (own.state !== "machine" && !(own.state === "repeated" && newer.state === "repeated")) return;
    const [changed, focused] = [!sameRow(own.target, newer.target), own === current && document.activeElement === grid.cell(own.number)];
    Object.assign(own, newer, changed && { improved: true });
    grid[changed ? "draw" : "drawState"](own.number);
    if (changed && focused) putCaret(document.activeElement, Infinity);
    if (own === current) panel.show(current, matches);
  }
  async function refresh() {
    for (const { start, count } of taught ? grid.near(current.number) : []) {
      if (fresh.has(start) || signal.aborted) continue;
      fresh.add(start);
      const answer = await post(`${path}/refresh?start=${start}&count=${count}`, {}, { signal }).catch(() => void fresh.delete(start));
      answer?.segments.forEach(takeOver);
    }
  }
  const following = (wanted) => [...segments.slice(current.number + 1), ...segments.slice(0, current.number + 1)].find(wanted);

  function go(segment, otherwise) {
    if (!segment) return otherwise && toast(otherwise);
    const cell = grid.cell(segment.number);
    cell.focus({ preventScroll: true });
    putCaret(cell, Infinity);
    cell.parentNode.scrollIntoView({ block: Math.abs(cell.getBoundingClientRect().top) > 2 * innerHeight ? "center" : "nearest" });
  }
  const lookUp = debounce(async (segment) => {
    if (signal.aborted) return;
    app.note("documents", { id: about.id, segment: segment.number + 1 });
    const found = app.can("memory") ? await get(`${path}/segments/${segment.number}/matches`, {}, { signal }).catch(() => []) : [];
    if (segment === current) panel.show(current, (matches = found));
  }, 100);

  function onfocusin({ target }) {
    const row = target.closest(".segment");
    if (!row || row.ariaCurrent) return;
    grid.cell(current.number).parentNode.ariaCurrent = null;
    [current, matches, row.ariaCurrent] = [segments[row.dataset.number], [], "true"];
    panel.show(current, matches);
    lookUp(current);
  }
  function leastConfident() {
    const open = segments.filter((own) => own.state === "machine" && own.confidence !== null);
    open.sort((one, other) => one.confidence - other.confidence);
    doubted = open[current === doubted ? (open.indexOf(current) + 1) % open.length : 0];
    go(doubted, "No machine translation is left to check");
  }
  const nextFlagged = () => go(following((own) => isOpen(own) && isFlagged(own)), "No unconfirmed segment is flagged");
  async function save() {
    if (await edits.flush()) await download(`${path}/download`);
    else toast("Some edits have not reached the server yet", "bad");
  }
  const withAlt = {
    ArrowDown: () => go(segments[current.number + 1]),
    ArrowUp: () => go(segments[current.number - 1]),
    KeyL: leastConfident,
    KeyG: nextFlagged,
    KeyC: actions.copySource,
    KeyM: () => matches[0] && keys.replace(matches[0].target),
    KeyT: () => keys.placeTag(),
  };
  function actionOf({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
    if (key === "Enter") return confirm;
    if ((ctrlKey || metaKey) && !altKey) return { z: shiftKey ? keys.redo : keys.undo, y: keys.redo }[key.toLowerCase()];
    if (!altKey || ctrlKey || shiftKey) return null;
    // On a Mac, Option with some of these keys is how one types @, [ or ç.
    if (/^[!-~çÇ]$/.test(key) && !/^[a-z\d]$/i.test(key)) return null;
    return /^Digit[1-9]$/.test(code) ? () => keys.placeTag(Number(code.at(-1))) : withAlt[code];
  }
  function onkeydown(event) {
    const action = !event.isComposing && event.keyCode !== 229 && actionOf(event); // 229 ends an input method's word
    if (!action) return;
    event.preventDefault();
    action();
  }
  function onclick({ target }) {
    const number = !target.closest(".target") && getSelection().isCollapsed && target.closest("[data-number]")?.dataset.number;
    if (number) go(segments[number]);
  }
  for (const entry of Object.entries({ focusin: onfocusin, keydown: onkeydown, click: onclick })) grid.element.addEventListener(...entry);

  const notes = [
    !app.can("correct") && "Your edits are saved, but the model learns them only with a key that has the permission “correct”.",
    about.kept > 0 && `Left as they are: ${count(about.kept, "entry", "entries")} with a translation already.`,
    ...about.notes,
  ];
  fill(root, titleOf(app, about), notes.filter(Boolean).map((note) => notice("", note)),
    el(".bar", progress, saved,
      button("Least confident", leastConfident, { look: "quiet small", title: "Alt+L" }),
      button("Next flagged", nextFlagged, { look: "quiet small", title: "Alt+G" }),
      button("Keys", showKeys, { look: "quiet small wide-only" }),
      button("Download", save, { symbol: "download", look: "small" })),
    el(".desk", grid.element, panel.element));
  showProgress();
  go(current);
}

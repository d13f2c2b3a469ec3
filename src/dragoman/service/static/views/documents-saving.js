// Sends edits one at a time and in order, and keeps them in the browser until the server has them.

import { put, stored } from "../api.js";

const DRAFT_PAUSE = 500;
const RETRY_PAUSE = 3000;
const nameOf = (path) => `unsaved:${path}`;

export const forgetUnsaved = (path) => localStorage.removeItem(stored.name(nameOf(path)));

/** `onsaved` gets the server's answer, `onrefused` a segment's number and the error, `onstate` a word to show. */
export function saver(path, { onsaved, onrefused, onstate }) {
  const unsaved = new Map(stored.get(nameOf(path)) ?? []);
  let timer;
  let sending = Promise.resolve();

  function remember() {
    if (unsaved.size) stored.set(nameOf(path), [...unsaved]);
    else forgetUnsaved(path);
  }
  async function send() {
    while (unsaved.size) {
      const [[number, edit]] = unsaved;
      const answer = await put(`${path}/segments/${number}`, edit).catch((error) => error);
      if (answer instanceof Error && ![400, 404, 413].includes(answer.status)) {
        onstate("Not saved yet; trying again");
        return later(RETRY_PAUSE);
      }
      if (unsaved.get(number) === edit) unsaved.delete(number);
      remember();
      if (answer instanceof Error) onrefused(number, answer, edit);
      else onsaved(answer);
    }
    onstate("Saved");
  }
  function later(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(flush, milliseconds);
  }
  /** Resolves to whether the server has everything. */
  function flush() {
    clearTimeout(timer);
    return (sending = sending.then(send, send)).then(() => !unsaved.size);
  }
  function save({ number, target }, confirmed) {
    unsaved.set(number, { target, confirmed });
    remember();
    onstate("Saving…");
    if (confirmed) flush();
    else later(DRAFT_PAUSE);
  }
  return { save, flush, isUnsaved: (number) => unsaved.has(number) };
}

// An alignment's state: its beads, the cursor, and the sentences that are picked. The server makes every edit.

import { get, post } from "../api.js";

export const SIDES = [0, 1];
export const isPair = (bead) => bead.sides.every((side) => side.length);
const asBead = ([source, target, confidence, confirmed]) => ({ sides: [source, target], confidence, confirmed });

export class Beads {
  at = 0; // the cursor's bead
  nth = 0; // and its sentence there, counting through both sides
  picked = [new Set(), new Set()];

  constructor(id) {
    this.path = `api/alignments/${id}`;
  }

  async load() {
    const { beads, linked, ...file } = await get(this.path);
    Object.assign(this, file, { beads: beads.map(asBead), linked: new Set(linked.map((own) => JSON.stringify(own))) });
    this.go(this.at);
  }

  get bead() {
    return this.beads[this.at];
  }
  /** The cursor's [side, number], in the document. */
  get sentence() {
    return this.sentencesOf(this.bead)[this.nth];
  }
  sentencesOf = (bead) => SIDES.flatMap((side) => bead.sides[side].map((number) => [side, number]));
  isDoubtful = (bead) => !bead.confirmed && (bead.confidence ?? 0) < this.doubtful;
  hasLinks = (bead) => this.linked.has(JSON.stringify(bead.sides));
  noteLinks = (bead, saved) => this.linked[saved ? "add" : "delete"](JSON.stringify(bead.sides));
  language = (side) => ({ lang: this.facts.languages[side], dir: this.right_to_left[side] ? "rtl" : "ltr" });

  go(at, nth = 0) {
    this.at = Math.max(0, Math.min(at, this.beads.length - 1));
    this.nth = Math.max(0, Math.min(nth, this.sentencesOf(this.bead).length - 1));
  }

  goToSentence([side, number]) {
    const at = this.beads.findIndex((bead) => bead.sides[side].includes(number));
    this.go(at, this.sentencesOf(this.beads[at]).findIndex((own) => own[0] === side && own[1] === number));
  }

  /** Goes round at either end. */
  seek(isWanted, step = 1) {
    const size = this.beads.length;
    for (let distance = 1; distance <= size; distance++) {
      const at = (this.at + step * distance + size) % size;
      if (isWanted(this.beads[at])) return this.go(at);
    }
  }

  pick() {
    const [side, number] = this.sentence;
    if (!this.picked[side].delete(number)) this.picked[side].add(number);
  }
  unpick = () => this.picked.forEach((side) => side.clear());

  async linkPicked() {
    const sides = this.picked.map((side) => [...side]);
    await this.link(sides, this.sentencesOf({ sides })[0]);
    this.unpick();
  }

  merge = () => this.link(SIDES.map((side) => [...this.bead.sides[side], ...this.beads[this.at + 1].sides[side]]));

  /** Before the cursor's sentence, or else after the first of each side. One sentence and another are parted. */
  split() {
    const { sides } = this.bead;
    const [current, number] = this.sentence;
    const cut = Math.max(1, sides[current].indexOf(number));
    const first = sides.map((side) => side.slice(0, Math.max(1, Math.min(cut, side.length - 1))));
    return this.link(first.flat().length < sides.flat().length ? first : [sides[0], []]);
  }

  /** Moves the cursor's sentence into the bead above or below. */
  move(step) {
    const [current, number] = this.sentence;
    return this.link(this.beads[this.at + step].sides.map((own, side) => (side === current ? [...own, number] : own)));
  }

  async link([source, target], followed = this.sentence) {
    await this.edit({ action: "link", source, target });
    this.goToSentence(followed);
  }

  async confirm() {
    const { confirmed } = this.bead;
    await this.edit({ action: confirmed ? "reopen" : "confirm", bead: this.at });
    if (!confirmed) this.go(this.at + 1);
  }

  async edit(asked) {
    try {
      const { start, removed, added, ...state } = await post(`${this.path}/edits`, { version: this.version, ...asked });
      this.beads = this.beads.slice(0, start).concat(added.map(asBead), this.beads.slice(start + removed.length));
      Object.assign(this, state);
      if (added.length) this.go(start);
    } catch (error) {
      if (error.status === 409) await this.load();
      throw error;
    }
  }
}

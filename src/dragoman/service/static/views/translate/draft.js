// A text as sentences, with the model's translation of each and the user's changes to it.

import { post } from "../../api.js";
import { lengthOf } from "./spans.js";

const BATCH = 1500; // characters asked for at once, so that a long text appears bit by bit
const MOST_KEPT = 3000; // sentences
const edits = new Map(); // by pair and source. They outlast a visit to another view.

class Sentence {
  constructor(known, way, source, before, start) {
    Object.assign(this, { way, source, before, start });
    this.key = JSON.stringify([way, source]);
    this.editKey = JSON.stringify([way.source, way.target, source]);
    this.machine = known.get(this.key);
  }

  get translation() {
    return this.isEdited ? edits.get(this.editKey) : this.machine;
  }

  set translation(translation) {
    if (translation.text === this.machine.text) this.revert();
    else edits.set(this.editKey, translation);
  }

  get isEdited() {
    return Boolean(this.machine) && edits.has(this.editKey);
  }

  /** Whether the model's translation is a stored one, and not only drawn from one. */
  get isFromMemory() {
    return ["memory", "correction"].includes(this.machine?.engine);
  }

  revert() {
    edits.delete(this.editKey);
  }

  /** Its translations with other options, the best first. */
  async ask(options) {
    return (await post("api/translate", { ...this.way, texts: [this.source], explain: true, ...options })).translations[0];
  }
}

export class Draft {
  known = new Map();
  sentences = [];
  after = ""; // what follows the last sentence

  get translated() {
    return this.sentences.filter((own) => own.machine);
  }

  get edited() {
    return this.sentences.filter((own) => own.isEdited);
  }

  get text() {
    return this.sentences.map((own) => own.before + (own.translation?.text ?? own.source)).join("") + this.after;
  }

  /** Translates the sentences that are new, and calls `show` after each batch. Once aborted, it changes nothing. */
  async update(text, way, signal, show) {
    if (this.known.size > MOST_KEPT) this.known.clear();
    const { spans } = text.trim() ? await post("api/sentences", { text, language: way.source }, { signal }) : { spans: [] };
    const characters = [...text];
    const piece = (start, end) => characters.slice(start, end).join("");
    const sentences = spans.map(({ start, end }, index) =>
      new Sentence(this.known, way, piece(start, end), piece(spans[index - 1]?.end ?? 0, start), start));
    do {
      await this.#translateSome(sentences.filter((own) => !own.machine), way, signal);
      signal.throwIfAborted();
      Object.assign(this, { sentences, after: piece(spans.at(-1)?.end ?? 0) });
      show();
    } while (sentences.some((own) => !own.machine));
  }

  async #translateSome(waiting, way, signal) {
    let size = 0;
    const batch = waiting.filter((own, index) => (size += lengthOf(own.source)) <= BATCH || index === 0);
    if (!batch.length) return;
    const texts = batch.map((own) => own.source);
    const { translations } = await post("api/translate", { ...way, texts, explain: true }, { signal });
    batch.forEach((own, index) => this.known.set(own.key, (own.machine = translations[index][0])));
  }

  /** Teaches the model the edited sentences, and returns the new corrections. */
  async save() {
    const edited = [...new Map(this.edited.map((own) => [own.source, own])).values()];
    const { source, target } = edited[0].way;
    const texts = edited.map((own) => own.source);
    const translations = edited.map((own) => own.translation.text);
    const learnt = await post("api/corrections", { source, target, texts, translations });
    edited.forEach((own, index) => own.translation.text === translations[index] && own.revert());
    return learnt;
  }
}

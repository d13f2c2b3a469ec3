// Changing the translation, saving the changes as corrections, and copying it.

import { remove } from "../../api.js";
import { button, count, dialog, toast } from "../../controls.js";
import { el, fill } from "../../dom.js";
import { retyped } from "./spans.js";
import { badges } from "./verdicts.js";

export class Editor {
  boxes = el(".editor");
  footer = el("footer.row");
  isOpen = false;

  /** `redraw` shows the draft anew, and `retranslate` first asks the model again. */
  constructor(app, draft, { redraw, retranslate }) {
    Object.assign(this, { app, draft, redraw, retranslate });
  }

  show() {
    this.isOpen &&= this.draft.translated.length > 0;
    fill(this.boxes, this.isOpen && this.draft.translated.map((sentence) => this.#box(sentence)));
    this.#showFooter();
  }

  #box(sentence) {
    const { source, way, translation } = sentence;
    const oninput = (event) => {
      sentence.translation = retyped(translation, event.target.value);
      this.#showFooter();
    };
    return el("label",
      this.draft.sentences.length > 1 && el(".muted.small", this.app.language(way.source), source),
      el("textarea.text", { ...this.app.language(way.target), value: translation.text, "aria-label": `Translation of: ${source}`, oninput }));
  }

  #showFooter() {
    const look = "quiet small";
    fill(this.footer,
      el(".row.grow", this.draft.edited.length
        ? [button("Save as correction", () => this.#save(), { look: "primary small" }), button("Revert", () => this.#revert(), { look })]
        : badges(this.draft.translated)),
      this.draft.sentences.length > 0 && el(".row.tools",
        button(this.isOpen ? "Done" : "Edit", () => this.#toggle(), { symbol: this.isOpen ? "check" : "edit", look }),
        button("Copy", () => copy(this.draft.text), { symbol: "copy", look })));
  }

  #toggle() {
    this.isOpen = !this.isOpen;
    this.redraw();
    (this.boxes.querySelector("textarea") ?? this.footer.querySelector(".tools button")).focus();
  }

  #revert() {
    for (const sentence of this.draft.edited) sentence.revert();
    this.redraw();
  }

  async #save() {
    if (!this.app.can("correct")) return void dialog("Save as correction", this.app.missing("correct"));
    const learnt = await this.draft.save();
    this.isOpen = false;
    await this.retranslate();
    if (!learnt.length) return toast("The model knew this already");
    toast(`Saved ${count(learnt.length, "correction")}`, "good", button("Undo", () => this.#undo(learnt), { look: "small" }));
  }

  async #undo(learnt) {
    for (const { number } of learnt) await remove(`api/corrections/${number}`);
    await this.retranslate();
  }
}

async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else { // as on a server without HTTPS
    addEventListener("copy", (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", text)), { once: true });
    document.execCommand("copy");
  }
  toast("Copied");
}

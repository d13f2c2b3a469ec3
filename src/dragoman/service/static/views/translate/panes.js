// The two texts with their marks. The source's lie behind its text area, in a mirror.

import { markedText } from "../../controls.js";
import { el, fill } from "../../dom.js";
import { counterparts, lengthOf, overlap, wordsOf } from "./spans.js";

const DOUBTFUL = 1 / 3; // as in Translation.doubtful

export class Panes {
  #places = new WeakMap(); // by a word's element: its sentence, side and span
  #words = new Map(); // by sentence: its words' elements
  #lit = [];

  /** `onselect` gets the sentence that the user has turned to; `onword` also the word's span and element. */
  constructor({ onselect, onword }) {
    this.input = el("textarea.text", { "aria-label": "Text to translate", placeholder: "Type or paste text", spellcheck: "false" });
    this.mirror = el(".text.mirror", { "aria-hidden": true });
    this.output = el(".text.output", { role: "group", "aria-label": "Translation", "aria-describedby": "word-keys" });

    const open = (element) => {
      const place = this.#places.get(element);
      if (!place) return;
      onselect(place.sentence);
      onword(place.sentence, place.span, element);
    };
    const followCaret = () => {
      const at = lengthOf(this.input.value.slice(0, this.input.selectionStart));
      const sentence = [...this.#words.keys()].findLast((own) => own.start <= at);
      if (!sentence) return;
      onselect(sentence);
      this.#light(this.#wordAt(sentence, "source", at - sentence.start));
    };
    const under = (event) => document.elementsFromPoint(event.clientX, event.clientY).find((own) => this.#places.has(own));
    for (const pane of [this.input, this.output]) {
      pane.onmousemove = (event) => this.#light(under(event));
      pane.onmouseleave = () => this.#light(null);
    }
    this.input.onclick = this.input.onkeyup = followCaret;
    this.output.onclick = (event) => getSelection().isCollapsed && open(event.target);
    this.output.addEventListener("focusin", (event) => this.#light(event.target));
    this.output.onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (step) this.#move(event.target, this.output.dir === "rtl" ? -step : step);
      else if (event.key === "Enter" || event.key === " ") open(event.target);
      else return;
      event.preventDefault();
    };
  }

  /** While the text is ahead of its translation. The mirror still gives the text area its height. */
  unmark() {
    fill(this.mirror, this.input.value, "\n");
    this.#words.clear();
  }

  show({ sentences, after }) {
    this.#words.clear();
    fill(this.mirror, sentences.map((own) => [own.before, this.#side(own, "source")]), after, "\n");
    fill(this.output, sentences.map((own) => [own.before, this.#side(own, "target")]), sentences.length > 0 && after);
    this.output.querySelector(".word")?.setAttribute("tabindex", 0);
  }

  focus(sentence, at) {
    this.#wordAt(sentence, "target", at)?.focus();
  }

  #side(sentence, side) {
    const { translation } = sentence;
    if (!translation) return el("span.waiting", sentence.source);
    const isTarget = side === "target";
    const words = isTarget ? wordsOf(translation) : distinct(translation.links.map((link) => link.source));
    const marks = [...words.map((span) => ({ ...span, kind: "word" })), ...(isTarget ? targetMarks : sourceMarks)(translation)];
    const kind = isTarget && (sentence.isEdited ? "edited" : sentence.isFromMemory && "match");
    const element = el("span.sentence", { class: kind }, markedText(isTarget ? translation.text : sentence.source, marks));
    const pieces = [...element.querySelectorAll(".word")];
    for (const piece of pieces) {
      const start = Number(piece.dataset.start);
      this.#places.set(piece, { sentence, side, span: words.find((span) => overlap(span, { start, end: start + 1 })) });
      if (isTarget) piece.tabIndex = -1;
    }
    this.#words.set(sentence, [...(this.#words.get(sentence) ?? []), ...pieces]);
    return element;
  }

  #wordAt(sentence, side, at) {
    return this.#words.get(sentence)?.find((element) => {
      const place = this.#places.get(element);
      return place.side === side && place.span.start <= at && at <= place.span.end;
    });
  }

  #light(element) {
    for (const own of this.#lit) own.classList.remove("lit");
    const { sentence, side, span } = this.#places.get(element) ?? {};
    const others = sentence ? counterparts(sentence.translation, side, [span]) : [];
    this.#lit = (this.#words.get(sentence) ?? []).filter((own) => {
      const place = this.#places.get(own);
      return (place.side === side ? [span] : others).some((wanted) => overlap(wanted, place.span));
    });
    for (const own of this.#lit) own.classList.add("lit");
  }

  #move(from, step) {
    const words = [...this.output.querySelectorAll(".word")];
    const next = words[words.indexOf(from) + step];
    if (!next) return;
    for (const word of words) word.tabIndex = word === next ? 0 : -1;
    next.focus();
  }
}

const distinct = (spans) => [...new Map(spans.map((span) => [span.start, span])).values()];
const sourceMarks = ({ terms }) => terms.map((term) => ({ ...term.span, kind: "term" }));

function targetMarks(translation) {
  const terms = translation.terms.flatMap((term) => counterparts(translation, "source", [term.span])
    .map((span) => ({ ...span, kind: "term", title: `Glossary: ${term.wording}` })));
  const doubtful = translation.words.filter((word) => word.confidence <= DOUBTFUL)
    .map((word) => ({ ...word.span, kind: "doubtful", title: `Doubtful: a ${Math.round(100 * word.confidence)}% chance of being kept` }));
  return [...distinct(terms), ...doubtful];
}

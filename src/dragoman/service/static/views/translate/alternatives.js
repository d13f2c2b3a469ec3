// The menu of other wordings for a word of a translation.

import { post } from "../../api.js";
import { loading, notice } from "../../controls.js";
import { el, fill } from "../../dom.js";
import { counterparts, overlap, renderings, replaced, textOf, wordsOf } from "./spans.js";

const MOST_WORDINGS = 7;
const MOST_SENTENCES = 3;
const LEAST_CHANCE = 0.03; // of a dictionary's word
const LONGEST_GAP = 2; // words that may stand in for one that has no link

/** Opens the menu under `anchor`. `choose` gets the sentence's new translation. */
export async function offerAlternatives(app, sentence, word, anchor, choose) {
  const menu = el(".alternatives", { popover: "auto", role: "menu", "aria-label": "Alternatives", onkeydown: moveFocus }, loading());
  menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
  anchor.closest(".view").append(menu);
  menu.showPopover();
  place(menu, anchor);

  function section(title, translations) {
    const item = ([label, translation]) => el("button", {
      role: "menuitem", ...app.language(sentence.way.target), onclick: () => (menu.remove(), choose(translation)),
    }, label || el("em.muted", { lang: "en" }, "Leave it out"));
    return translations.length > 0 && [el("h3", title), translations.map(item)];
  }
  try {
    const { wordings, sentences } = await alternativesOf(app, sentence, word);
    fill(menu,
      section("Instead", wordings) || el("p.muted", "The model has no other wording here."),
      section("Whole sentence", sentences.map((own) => [own.text, own])));
  } catch (error) {
    fill(menu, notice("bad", error.message));
  }
  if (menu.isConnected) place(menu, anchor);
  menu.querySelector("button")?.focus({ preventScroll: true });
}

async function alternativesOf(app, sentence, word) {
  const { translation, way } = sentence;
  const sources = counterparts(translation, "target", [word]);
  const span = renderings(translation, sources).find((run) => overlap(run, word)) ?? word;
  const [others, entries] = await Promise.all([
    sentence.ask({ alternatives: app.model.limits.alternatives }),
    sources.length === 1 && app.can("memory")
      ? post("api/memory/dictionary", { source: way.source, target: way.target, text: textOf(sentence.source, sources[0]) })
      : [],
  ]);
  const found = [
    ...others.flatMap((other) => (sources.length ? linkedWordings(translation, span, other) : gapWordings(translation, span, other))),
    ...entries.flatMap((entry) => entry.translations).filter((own) => own.chance >= LEAST_CHANCE).map((own) => own.text),
  ].map((wording) => (span.start === 0 ? casedLike(translation.text, wording, way.target) : wording));
  const wordings = [...new Set(found)].filter((wording) => wording !== textOf(translation.text, span));
  // A word that is left out takes the space after it along.
  const withSpace = { ...span, end: span.end + (textOf(translation.text, { start: span.end })[0] === " ") };
  return {
    wordings: wordings.slice(0, MOST_WORDINGS).map((own) => [own, replaced(translation, own ? span : withSpace, own)]),
    sentences: others.filter((other) => other.text !== translation.text).slice(0, MOST_SENTENCES),
  };
}

/** What `other` has for the source words that `span` renders, unless it says more than they do. */
function linkedWordings(translation, span, other) {
  const sources = counterparts(translation, "target", [span]);
  const runs = renderings(other, sources);
  const said = counterparts(other, "target", runs);
  const within = (these, those) => these.every((own) => those.some((theirs) => overlap(own, theirs)));
  return runs.length === 1 && within(said, sources) && within(sources, said) ? [textOf(other.text, runs[0])] : [];
}

/** What `other` has between the neighbours of a word that has no link. */
function gapWordings(translation, span, other) {
  const [ours, theirs] = [translation, other].map((own) => wordsOf(own).map((word) => ({ ...word, text: textOf(own.text, word) })));
  const at = ours.findIndex((word) => overlap(word, span));
  const left = theirs.findIndex((word) => word.text === ours[at - 1]?.text);
  const gap = theirs.slice(left + 1).findIndex((word) => word.text === ours[at + 1]?.text);
  if ((left < 0 && at > 0) || gap < 0 || gap > LONGEST_GAP) return [];
  return [gap ? textOf(other.text, { start: theirs[left + 1].start, end: theirs[left + gap].end }) : ""];
}

function casedLike(text, wording, language) {
  return /^\p{Lu}/u.test(text) ? wording.replace(/^./u, (first) => first.toLocaleUpperCase(language.split("-")[0])) : wording;
}

function place(menu, anchor) {
  const { left, bottom } = anchor.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - menu.offsetWidth - 8;
  menu.style.left = `${scrollX + Math.max(8, Math.min(left - 16, furthest))}px`;
  menu.style.top = `${scrollY + bottom + 6}px`;
}

function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll("button")];
  items.at((items.indexOf(event.target) + step) % items.length).focus();
}

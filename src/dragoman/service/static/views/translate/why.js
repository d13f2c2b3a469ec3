// "Why this translation": how the model came to its translation of one sentence.

import { post } from "../../api.js";
import { badge, table } from "../../controls.js";
import { el, fill, icon } from "../../dom.js";
import { matchCard, routeName, share } from "../../showing.js";
import { textOf } from "./spans.js";

const MOST_VOTES = 4; // shown in a slot

export function explanation(app, sentence) {
  const { machine } = sentence;
  return [
    route(app, sentence),
    machine.match && memory(app, sentence),
    machine.voices.length > 0 && voices(app, sentence),
    machine.slots.length > 0 && network(app, sentence),
    machine.voices.some((voice) => voice.name === "direct") ? directPhrases(app, sentence) : phrases(app, sentence, machine),
  ];
}

const section = (title, hint, ...content) => el("section", el(".row", el("h3", title), el("span.muted.small", hint)), content);
const text = (app, language, content) => el(".text", app.language(language), content);
const pivotOf = (name) => /via:([\w-]+)/.exec(name)?.[1];

/** The language and the text at each step, from the source to `translation`. */
function steps({ way, source }, translation) {
  const pivots = translation.legs.slice(0, -1).map((leg) => [pivotOf(translation.engine), leg.text]);
  return [[way.source, source], ...pivots, [way.target, translation.text]];
}

function route(app, sentence) {
  const { machine, way } = sentence;
  const taken = way.route === "auto" ? app.route(way).route : way.route;
  const stops = steps(sentence, machine).map(([language, content], index) => [
    index > 0 && icon("arrow"),
    el(".stop", el("span.muted.small", app.languageName(language)), text(app, language, content)),
  ]);
  return section("Route", sentence.isFromMemory ? "Taken from the memory" : routeName(app, taken), el(".stops", stops));
}

function memory(app, { machine: { match }, way, source, isFromMemory }) {
  const hint = isFromMemory ? "" : "The closest stored segment";
  if (!match.source) {
    return section("Memory match", hint, el("p", badge(`${match.percent}%`, "good"),
      " Seeing the stored segment needs a key with the permission “memory”."));
  }
  const holder = el("div", matchCard(app, way, { match, differences: [] }, source));
  if (match.percent < 100) {
    post("api/memory/matches", { source: way.source, target: way.target, text: source, least: 40 }).then((found) => {
      const compared = found.find((own) => own.match.source === match.source);
      if (compared) fill(holder, matchCard(app, way, { ...compared, match }, source));
    });
  }
  return section("Memory match", hint, holder);
}

function voices(app, { machine, way }) {
  const rows = machine.voices.map((voice) => [
    el("strong", routeName(app, voice.name)),
    [
      voice.pivot && el(".text.muted.pivot", app.language(pivotOf(voice.name)), voice.pivot),
      text(app, way.target, voice.text),
      voice.flaws.map((flaw) => badge(flaw, "warn")),
    ],
    voice.weight ? share(voice.weight) : badge("abstains"),
  ]);
  return section("Voters", "Each one’s first choice, under its pivot text", el(".voters", table(["Route", "Translation", "Weight"], rows)));
}

function network(app, { machine, way }) {
  function column(slot) {
    const votes = Object.entries(slot.votes).sort((one, other) => other[1] - one[1])
      .filter(([word], rank) => rank < MOST_VOTES || word === slot.chosen);
    return el("li.slot", votes.map(([word, weight]) => {
      const backers = machine.voices.filter((_, index) => slot.words[index] === word).map((voice) => routeName(app, voice.name));
      return el(".vote", { class: word === slot.chosen && "chosen", title: backers.join("\n") || null, style: { "--share": weight } },
        el("span", word || el("span.muted", { role: "img", "aria-label": "no word" }, "∅")),
        el("span.number", { dir: "ltr" }, `${Math.round(100 * weight)}%`));
    }));
  }
  // A slot where every first choice and the result have no word says nothing.
  const slots = machine.slots.filter((slot) => slot.chosen || slot.words.some(Boolean));
  return section("Confusion network", "The votes for each place; ∅ is no word",
    el("ol.network", app.language(way.target), slots.map(column)));
}

function phrases(app, sentence, translation, hint = "The pieces that it was built from") {
  const stops = steps(sentence, translation);
  const legs = translation.legs.length ? translation.legs : [translation];
  const rows = legs.map((leg, index) => leg.phrases.length > 0 && el("ol.phrases", { dir: app.language(stops[index + 1][0]).dir },
    leg.phrases.map((phrase) => el("li", { title: `Score ${phrase.score.toFixed(1)}` },
      [phrase.source, phrase.target].map((span, side) => {
        const [language, content] = stops[index + side];
        return el("span", app.language(language), textOf(content, span) || "∅");
      })))));
  return rows.some(Boolean) && section("Phrases", hint, rows);
}

/** A vote has no phrases of its own. */
function directPhrases(app, sentence) {
  const holder = el("div");
  sentence.ask({ route: "direct" }).then(([best]) =>
    fill(holder, phrases(app, sentence, best, "The pieces of the direct engine’s translation")));
  return holder;
}

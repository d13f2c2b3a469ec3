// Searching the memory and the dictionary, and undoing corrections.

import { get, post, remove } from "../api.js";
import { button, count, empty, heading, loading, notice, pairPicker, select, table, tabs, toast, when } from "../controls.js";
import { debounce, el, fill } from "../dom.js";
import { citationCard, matchCard, share } from "../showing.js";

const PAUSE = 200; // milliseconds after a keystroke
const PAGE = 50;
const MOST_CITATIONS = 500;
const LONGEST = 2000; // characters of a query
const TABS = {
  matches: {
    title: "Matches", prompt: "A sentence", find: matches,
    about: ["search", "Find similar sentences", "Type a sentence to see the stored ones that are most like it, and where they differ."],
    choices: ["Least likeness", [50, 60, 70, 80, 90, 100].map((percent) => [percent, percent < 100 ? `${percent}% or more` : "Exact"])],
  },
  concordance: {
    title: "Concordance", prompt: "A word or a phrase", find: concordance,
    about: ["document", "See words in context", "Type a word or a phrase to see how it has been translated before."],
    choices: ["Side", [["source", "In the source"], ["target", "In the translation"]]],
  },
  dictionary: {
    title: "Dictionary", prompt: "A word", find: dictionary,
    about: ["book", "Look up a word", "The model has learnt this dictionary from your own translations."],
  },
  corrections: { title: "Corrections", find: corrections },
};
let query = ""; // It goes along from tab to tab, and stays out of the browser's history.

export function render(root, app, parameters) {
  const name = Object.hasOwn(TABS, parameters.tab) ? parameters.tab : "matches";
  const [tab, { signal }] = [TABS[name], app];
  const title = (...actions) => heading("Memory", "What the model was trained on, and what it has been taught since.", actions);
  if (!app.can("memory")) return fill(root, title(), el(".card", app.missing("memory")));
  const results = el(".card.flush.results", loading());
  const searchSoon = debounce(search, PAUSE);
  const input = el("input.grow", { type: "search", value: query, placeholder: tab.prompt, "aria-label": tab.prompt, maxlength: LONGEST, oninput });
  const choice = tab.choices && select(tab.choices[1], null, () => search(), { "aria-label": tab.choices[0] });
  let request = new AbortController();

  function oninput() {
    query = input.value;
    request.abort();
    searchSoon();
  }
  async function search(page = 0) {
    request.abort();
    const options = { signal: AbortSignal.any([(request = new AbortController()).signal, signal]) };
    Object.assign(input, app.language(choice?.value === "target" ? app.pair.target : app.pair.source));
    if (tab.about && !query.trim()) return fill(results, empty(...tab.about));
    results.ariaBusy = "true";
    try {
      fill(results, await tab.find(app, { pair: app.pair, text: query, choice: choice?.value, page, search, options }));
    } catch (error) {
      if (options.signal.aborted) return;
      fill(results, notice("bad", error.message));
    }
    results.ariaBusy = null;
  }
  fill(root,
    title(pairPicker(app, () => search())),
    tabs(Object.entries(TABS).map(([own, { title }]) => [own, title, app.link("memory", { tab: own })]), name),
    tab.prompt && el(".row.asking", { role: "search" }, input, choice),
    results);
  input.focus();
  return search();
}

const tally = (...content) => el("p.row.spread.tally.muted.small", { role: "status" }, content);

async function matches(app, { pair, text, choice, options }) {
  const found = await post("api/memory/matches", { ...pair, text, least: Number(choice), most: 20 }, options);
  if (!found.length) return empty("search", "No match", `No stored sentence is ${choice}% like this. The concordance finds single words and phrases.`);
  const key = el("span", el("del.removed", "only in the memory"), " ", el("ins.added", "only in your sentence"));
  return [tally(count(found.length, "match", "matches"), key), found.map((own) => matchCard(app, pair, own, text))];
}

async function concordance(app, { pair, text, choice, page, search, options }) {
  const most = PAGE * (page + 1);
  const found = await post("api/memory/concordance", { ...pair, text, in_target: choice === "target", most }, options);
  if (!found.length) return empty("search", "Not found", "No stored sentence has these words in a row.");
  const isCut = found.length === most;
  return [
    tally(`${isCut ? "The first " : ""}${count(found.length, "segment")}`),
    found.map((own) => citationCard(app, pair, own)),
    isCut && most < MOST_CITATIONS && el(".row.more", button("Show more", () => search(page + 1))),
  ];
}

async function dictionary(app, { pair, text, options }) {
  const entries = await post("api/memory/dictionary", { ...pair, text }, options);
  if (!entries.some((entry) => entry.translations.length)) return empty("book", "Not in the dictionary", "The model has learnt no translation of this.");
  return entries.map(({ word, translations }) => el("section.entry",
    el("div", el("h2", app.language(pair.source), word),
      el("a.small", { href: app.link("memory", { tab: "concordance" }), onclick: () => (query = word) }, "See it in context")),
    translations.length
      ? el("ol", translations.map((own) => el("li", el("span.text", app.language(pair.target), own.text), share(own.chance))))
      : el("p.muted", "No translation is known.")));
}

async function corrections(app, asked) {
  const { pair, page, search, options } = asked;
  const { total, corrections: found } = await get("api/corrections", { ...pair, skip: page * PAGE, most: PAGE }, options);
  if (!total) return empty("edit", "No corrections yet", "Edit a translation of this pair and save it, and it will be listed here.");
  if (!found.length) return corrections(app, { ...asked, page: page - 1 });

  async function undo({ number }) {
    await remove(`api/corrections/${number}`);
    toast("The correction is undone");
    await search(page);
  }
  const rows = found.map((own) => [
    el(".text", app.language(own.source_language), own.source),
    el(".text", app.language(own.target_language), own.target),
    el(".muted.small", el(".number", when(own.date)), own.origin),
    app.can("correct") && button("Undo", () => undo(own), { symbol: "undo", look: "quiet small" }),
  ]);
  const turn = (label, to) => button(label, () => search(to), { disabled: to < 0 || to * PAGE >= total });
  return [
    tally(count(total, "correction"), !app.can("correct") && el("span", "Undoing one needs a key with the permission “correct”.")),
    table([app.languageName(pair.source), app.languageName(pair.target), "Saved", el("span.unseen", "Undo")], rows),
    total > PAGE && el(".row.more", turn("Newer", page - 1), turn("Older", page + 1)),
  ];
}

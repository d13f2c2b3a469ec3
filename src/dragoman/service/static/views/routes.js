// The language matrix as a heat map.

import { badge, button, count, empty, heading } from "../controls.js";
import { el, fill } from "../dom.js";
import { routeName, votersOf } from "../showing.js";

const ROOMY = 8; // languages, up to which each cell names its route

export function render(root, app) {
  const { routes } = app.model;
  const title = heading("Routes", "How each pair is translated, and its BLEU on the dev set.");
  if (!routes.length) return fill(root, title, empty("grid", "No routes", "This model has no language pair."));
  const tags = (side) => [...new Set(routes.map((route) => route[side]))]
    .sort((one, other) => app.languageName(one).localeCompare(app.languageName(other)));
  const [sources, targets] = [tags("source"), tags("target")];
  const isRoomy = targets.length <= ROOMY;
  const highest = Math.max(1, ...routes.map((route) => route.dev_bleu ?? 0));
  const details = el("aside.card.stack", { "aria-live": "polite" });
  const cells = new Map(routes.map((route) => [route, cell(route)]));

  function cell(route) {
    const label = `${pairName(app, route)}: ${routeName(app, route.route)}, ${route.dev_bleu === null ? "no score" : `BLEU ${score(route)}`}`;
    const kinds = [route.dev_bleu !== null && "scored", votersOf(route.available).includes("direct") && "direct"];
    return el("button.cell", {
      class: kinds.filter(Boolean).join(" "), style: { "--heat": (route.dev_bleu ?? 0) / highest },
      title: label, "aria-label": label, onclick: () => choose(route),
    }, el("b.number", score(route)), isRoomy && el("small.wide-only", route.route.replaceAll("+", " + ").replaceAll(":", " ")));
  }
  function choose(chosen) {
    for (const [route, element] of cells) element.ariaCurrent = route === chosen ? "true" : null;
    fill(details, describe(app, chosen));
  }
  const name = (tag, scope) => el("th", { scope, title: app.languageName(tag) },
    isRoomy ? [el("span.wide-only", app.languageName(tag)), el("span.narrow-only", tag)] : tag);
  const matrix = el("table.matrix", { class: !isRoomy && "dense" },
    el("tr", el("td.muted.small", "from \\ to"), targets.map((tag) => name(tag, "col"))),
    sources.map((source) => el("tr", name(source, "row"), targets.map((target) => el("td", cells.get(app.route({ source, target })))))));
  const legend = el("p.row.legend.muted.small",
    el("span.row", "0", el("span.scale"), `${highest.toFixed(0)} BLEU`),
    el("span.row", el("span.dot"), "has an engine of its own"),
    el("span", "– has no dev score"));
  fill(root, title, el(".layout", el(".card.stack", el(".scroll", matrix), legend), details));
  choose(app.route(app.pair));
}

const score = (route) => route.dev_bleu?.toFixed(1) ?? "–";
const pairName = (app, { source, target }) => `${app.languageName(source)} → ${app.languageName(target)}`;

function describe(app, route) {
  const engine = app.model.pairs.find((own) => own.source === route.source && own.target === route.target && !own.bridge);
  const voters = votersOf(route.route);
  const badges = (names, kind) => names.length > 0 && el(".row", names.map((own) => badge(routeName(app, own), kind)));
  const facts = {
    "Dev BLEU": route.dev_bleu === null ? ["Not measured. ", el("code", "dragoman tune"), " does that, given a dev set."] : el("b.score", score(route)),
    [voters.length > 1 ? "These vote" : "Route"]: badges(voters, "accent"),
    "Also possible": badges(votersOf(route.available).filter((own) => !voters.includes(own))),
    "Weights of the vote": route.lender ? `borrowed from ${route.lender}` : route.weights,
    "Its own engine": engine && [
      el("p", `${count(engine.segments, "segment")}, ${count(engine.phrases, "phrase")}`),
      Object.entries(engine.dev_scores ?? {}).map(([metric, value]) => `${{ bleu: "BLEU", chrf: "chrF" }[metric] ?? metric} ${value.toFixed(1)}`).join(", "),
    ],
  };
  function open() {
    app.pair = route;
    app.go("translate");
  }
  return [
    el("h2", pairName(app, route)),
    el("dl", Object.entries(facts).map(([name, value]) => value ? [el("dt.muted.small", name), el("dd", value)] : null)),
    button("Translate this pair", open, { symbol: "translate" }),
  ];
}

// What a study has shown so far, for its owner.

import { download, get, remove } from "../api.js";
import { badge, button, confirm, count, dialog, empty, field, heading, iconButton, notice, table } from "../controls.js";
import { el, fill, icon } from "../dom.js";

const SCALES = { adequacy: "Adequacy", fluency: "Fluency" };
const figure = (value) => value.toFixed(2).replace("-", "−");
const range = ({ low, high }) => (low === null ? "no interval yet" : `${figure(low)} to ${figure(high)}`);

export async function results(root, app, id) {
  const path = `api/evaluations/${id}`;
  const study = await get(path);
  const { title, segments, systems, outputs } = study.facts;
  const raters = Object.entries(study.raters);
  const href = app.link("evaluate", { rate: id });

  async function discard() {
    if (!await confirm("Delete this study?", `${title} and all its ratings will be gone.`)) return;
    await remove(path);
    app.go("evaluate");
  }
  fill(root, el("a.row.back", { href: app.link("evaluate") }, icon("back"), "All studies"),
    heading(el("bdi", title), `${count(systems.length, "system")}, ${count(segments, "segment")}, ${count(outputs, "distinct output")}`,
      iconButton("trash", "Delete the study", discard),
      button("CSV", () => download(`${path}/export`), { symbol: "download", disabled: !raters.length }),
      button("Invite", () => invite(href), { symbol: "copy" }), el("a.button.primary", { href }, "Rate")),
    raters.length === 1 && notice("warn", "With one rater, the intervals say nothing of how others would rate."),
    raters.length ? [
      el(".columns", Object.keys(SCALES).map((scale) => means(study, scale))),
      systems.length > 1 && leads(study),
      el(".columns", agreement(study), el("section.card.stack", el("h2", "Raters"), raters.map(([name, done]) =>
        el(".rater", el("bdi", name), el("progress", { value: done, max: outputs, "aria-label": name }), el("span.muted.number", `${done} of ${outputs}`))))),
    ] : el(".card", empty("star", "No ratings yet", "Invite raters, or rate here. Each sees the outputs in an order of their own, without the systems' names.")));
}

function invite(href) {
  const input = el("input", { readonly: true, value: new URL(href, location.href).href });
  dialog("Invite raters", el("p", "Whoever has this link and a key to this server can read the texts and rate them. Only you see the results."), field("Link", input));
  input.select();
}

function means(study, scale) {
  const place = (value) => `${(value - 1) * 25}%`;
  const line = (name, own) => el(".system",
    el(".row.spread", el("bdi.grow", name), own ? el("span.number", el("strong", figure(own.mean)), " ", el("span.muted.small", range(own))) : el("span.muted", "not rated")),
    el(".track", { "aria-hidden": true }, own && [
      own.low !== null && el(".interval", { style: { left: place(own.low), width: place(own.high - own.low + 1) } }),
      el(".mean", { style: { left: place(own.mean) } })]));
  return el("section.card.stack", el(".row.spread", el("h2", SCALES[scale]), el("span.muted.small", "Mean, and 95% interval")),
    study.systems.map(({ name, means }) => line(name, means[scale])),
    el(".row.spread.muted.small.axis", { "aria-hidden": true }, [1, 2, 3, 4, 5].map((grade) => el("span", grade))));
}

function leads({ systems }) {
  function gap(own) {
    if (!own) return "–";
    const isClear = own.low !== null && (own.low > 0 || own.high < 0);
    return el(".row", el("strong.number", `${own.mean > 0 ? "+" : ""}${figure(own.mean)}`), el("span.muted.small.number", range(own)),
      badge(isClear ? "Clear" : "May be chance", isClear ? "good" : ""));
  }
  return el("section.card.flush", table(["Lead over the next system", ...Object.values(SCALES)], systems.slice(0, -1).map(({ name, lead }, at) =>
    [[el("bdi", name), el("span.muted", " over "), el("bdi", systems[at + 1].name)], ...Object.keys(SCALES).map((scale) => gap(lead[scale]))])));
}

function agreement(study) {
  const verdict = (alpha) => (alpha >= 0.8 ? badge("High", "good") : alpha >= 0.667 ? badge("Fair", "accent") : badge("Low", "warn"));
  const alpha = ([scale, value]) => el(".grow", el("h3", SCALES[scale]),
    el(".row", el("span.alpha.number", value === null ? "–" : figure(value)), value !== null && verdict(value)));
  return el("section.card.stack", el("h2", "Agreement between raters"), el(".row", Object.entries(study.agreement).map(alpha)),
    el("p.muted.small", `Krippendorff's ordinal alpha, on ${count(study.rated_twice, "output")} that several people rated. 1 is full agreement, and 0 that of chance.`));
}

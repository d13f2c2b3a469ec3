// Human evaluation: a user's studies, and the way to the form, the rating and the results.

import { get } from "../api.js";
import { count, empty, heading, table, when } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { form } from "./evaluate-form.js";
import { rating } from "./evaluate-rating.js";
import { results } from "./evaluate-results.js";

export async function render(root, app, { study, rate, name, create }) {
  if (rate) return rating(root, app, rate, name);
  if (study) return results(root, app, study);
  if (create) return form(root, app);
  const [studies, begun] = await Promise.all([get("api/evaluations"), get("api/ratings")]);
  const another = () => el("a.button.primary", { href: app.link("evaluate", { create: 1 }) }, icon("plus"), "New study");
  const toRate = (id, label) => el(".row.end", el("a.button.small", { href: app.link("evaluate", { rate: id }) }, label));
  const actions = () => el("span.unseen", "Actions");
  const own = ({ id, facts, created }) => [
    el("a", { href: app.link("evaluate", { study: id }) }, el("bdi", facts.title)),
    `${count(facts.systems.length, "system")}, ${count(facts.segments, "segment")}`,
    el("span.muted.wide-only", when(created)),
    toRate(id, "Rate"),
  ];
  const invited = ({ id, title, done, total }) => [el("bdi", title), `${done} of ${total}`, toRate(id, done < total ? "Resume" : "Open")];
  fill(root,
    heading("Evaluate", "People rate translations for adequacy and fluency, without knowing whose they are.", studies.length > 0 && another()),
    begun.length > 0 && el(".card.flush", table(["Others' studies", "You have rated", actions()], begun.map(invited))),
    el(".card.flush", studies.length
      ? table(["Study", "Size", el("span.wide-only", "Made"), actions()], studies.map(own))
      : empty("star", "No studies yet", "Compare the output files of any systems, or this model's own routes.", another())));
}

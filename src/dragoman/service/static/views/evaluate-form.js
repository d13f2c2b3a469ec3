// The form that makes a study.

import { upload } from "../api.js";
import { button, field, heading, loading, notice, pairPicker } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { fileField, languageField } from "./align-fields.js";

export function form(root, app) {
  const { signal } = app;
  const title = el("input", { maxlength: 200, dir: "auto" });
  const segments = el("input", { type: "number", min: 1, max: 2000, value: 100 });
  const source = fileField("Source", "Plain text, a segment on each line");
  const reference = fileField("Reference", "Optional: a person's translation");
  const outputs = fileField("Outputs", "A file for each system, line by line", true);
  const languages = [languageField(app, "Source language"), languageField(app, "Target language")];
  const [routes, status] = [el(".stack.routes"), el("div")];
  const showRoutes = () => fill(routes, systemsOf(app).map(([value, label]) => el("label.row", el("input", { type: "checkbox", value }), label)));

  async function create() {
    if (!source.files.length) return fill(status, notice("warn", "Choose the source file first."));
    const chosen = [...routes.querySelectorAll(":checked")].map((box) => box.value);
    const pair = chosen.length ? app.pair : {};
    fill(status, loading("Preparing the study…"));
    try {
      const { id } = await upload("api/evaluations", {
        source_file: source.files, reference: reference.files, outputs: outputs.files, routes: chosen,
        source: languages[0].value() || pair.source, target: languages[1].value() || pair.target,
        title: title.value, segments: segments.value,
      });
      if (!signal.aborted) app.go("evaluate", { study: id });
    } catch (error) {
      fill(status, notice("bad", error.message));
    }
  }
  showRoutes();
  fill(root, el("a.row.back", { href: app.link("evaluate") }, icon("back"), "All studies"), heading("New study"),
    el("section.card.stack", el("h2", "The text"), el(".columns", source.element, reference.element),
      el(".columns", field("Title, which raters see", title), field("Segments to draw at random", segments)),
      el(".columns", languages.map((own) => own.element))),
    el("section.card.stack", el("h2", "The systems"),
      el(".columns", outputs.element, el(".stack", el("h3", "This model's own"), pairPicker(app, showRoutes), routes))),
    status, el(".row.end", button("Make the study", create, { look: "primary" })));
}

/** The [value, label] of each way in which the model translates the chosen pair. */
function systemsOf(app) {
  const { source, target, available = "" } = app.route(app.pair) ?? {};
  const voters = available.split("+").filter(Boolean).flatMap((part) => {
    const [way, pivots] = part.split(":");
    return pivots ? pivots.split(",").map((pivot) => `${way}:${pivot}`) : [way];
  });
  const label = (voter) => (voter.startsWith("via:") ? `Through ${app.languageName(voter.slice(4))}` : voter === "direct" ? "Direct" : voter);
  const engines = app.model.pairs.find((own) => own.source === source && own.target === target)?.engines.slice(1) ?? [];
  return [
    ...(voters.length > 1 ? [["auto", "The default route"]] : []),
    ...voters.map((voter) => [voter, label(voter)]),
    ...engines.map((engine) => [`direct@${engine}`, `Direct, with the ${engine} engine`]),
  ];
}

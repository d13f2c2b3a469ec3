// The alignments that a user keeps, and the form that makes another.

import { get, remove, upload } from "../api.js";
import { button, confirm, count, empty, heading, iconButton, loading, notice, table, when } from "../controls.js";
import { el, fill } from "../dom.js";
import { fileField, languageField, languageName } from "./align-fields.js";
import { review } from "./align-review.js";

export async function render(root, app, { id }) {
  if (id) return review(root, app, id);
  const list = el(".card.flush", loading());
  fill(root, heading("Align", "Pair the sentences of a document with its translation, and check the result."), form(app), list);
  await showList(list, app);
}

function form(app) {
  const files = [fileField("The document", "DOCX, HTML, text, subtitles…"), fileField("Its translation", "In any of those formats")];
  const languages = [languageField(app, "Its language"), languageField(app, "The translation's language")];
  const lines = el("input", { type: "checkbox" });
  const status = el("div");
  const { signal } = app;

  async function align() {
    const [[source_file], [target_file]] = files.map((own) => own.files);
    if (!source_file || !target_file) return fill(status, notice("warn", "Choose both documents first."));
    const [source, target] = languages.map((own) => own.value());
    fill(status, loading("Aligning…"));
    try {
      const { id } = await upload("api/alignments", { source_file, target_file, source, target, lines: lines.checked });
      if (!signal.aborted) app.go("align", { id });
    } catch (error) {
      fill(status, notice("bad", error.message));
    }
  }
  return el("section.card.stack",
    el(".columns", files.map((own, side) => el(".stack", own.element, languages[side].element))),
    el(".row.spread", el("label.row", lines, "Each line or paragraph is one sentence"),
      button("Align", align, { symbol: "align", look: "primary" })),
    status);
}

async function showList(list, app) {
  async function discard(file) {
    if (!await confirm("Delete this alignment?", `${file.name} and your corrections will be gone.`)) return;
    await remove(`api/alignments/${file.id}`);
    await showList(list, app);
  }
  const row = (file) => [
    [el("a", { href: app.link("align", { id: file.id }) }, el("bdi", file.name)), el(".muted.small", el("bdi", file.facts.names[1]))],
    [file.facts.languages.map(languageName).join(" → "), el(".muted.small", count(file.facts.sizes[0], "sentence"))],
    el("span.muted.wide-only", when(file.created)),
    el(".row.end", iconButton("trash", `Delete ${file.name}`, () => discard(file))),
  ];
  const files = await get("api/alignments");
  fill(list, files.length
    ? table(["Documents", "Languages", el("span.wide-only", "Aligned"), el("span.unseen", "Actions")], files.map(row))
    : empty("align", "No alignments yet", "An alignment becomes a translation memory, or a gold standard for aligners."));
}

// Choosing, uploading and deleting the caller's glossaries.

import { get, remove, stored, upload } from "../../api.js";
import { confirm, count, dialog, dropZone, iconButton, notice, select } from "../../controls.js";
import { el, fill } from "../../dom.js";

/** The control, and a function that gives the chosen glossary's id. Only those of `app.pair` are offered. */
export async function glossaryPicker(app, onchange) {
  let files = await get("api/glossaries");
  const holder = el("span.choice");
  const base = (tag) => tag.split("-")[0];
  const fitting = () => files.filter(({ facts }) => Object.values(app.pair).every((tag) => facts.languages.map(base).includes(base(tag))));
  const chosen = () => fitting().find((file) => file.id === stored.get("glossary"))?.id ?? null;

  function show() {
    const none = app.model.glossary_entries ? "The model’s glossary" : "No glossary";
    const choices = [["", none], ...fitting().map((file) => [file.id, file.name])];
    fill(holder, select(choices, chosen() ?? "", choose, { "aria-label": "Glossary" }));
  }
  function choose(id) {
    stored.set("glossary", id);
    onchange();
  }
  function manage() {
    const [list, problem] = [el("div"), el("div", { role: "alert" })];

    async function refresh(id) {
      files = await get("api/glossaries");
      choose(id);
      show();
      fill(list, files.map(row));
    }
    async function add(file) {
      try {
        fill(problem);
        await refresh((await upload("api/glossaries", { file, ...app.pair })).id);
      } catch (error) {
        fill(problem, notice("bad", error.message));
      }
    }
    async function drop(file) {
      if (!(await confirm("Delete this glossary?", `${file.name} will be taken off the server.`))) return;
      await remove(`api/glossaries/${file.id}`);
      await refresh(chosen());
    }
    const row = (file) => el(".row.glossary",
      el(".grow", el("strong", { dir: "auto" }, file.name),
        el("p.muted.small", `${count(file.facts.entries, "entry", "entries")} · ${file.facts.languages.map(app.languageName).join(", ")}`)),
      iconButton("trash", `Delete ${file.name}`, () => drop(file)));
    const columns = Object.values(app.pair).map(app.languageName).join(" and ");
    dialog("Glossaries", fill(list, files.map(row)), problem,
      dropZone("Upload a glossary", `TBX, CSV, TSV or XLSX. Columns with no heading are read as ${columns}.`, add,
        { accept: ".tbx,.xml,.csv,.tsv,.tab,.txt,.xlsx" }));
  }
  show();
  return { element: el(".glossaries", holder, iconButton("book", "Manage glossaries", manage)), chosen, show };
}

// Uploading documents, and the list of them. With ?id=, one is opened for post-editing.

import { download, get, remove, upload } from "../api.js";
import { badge, confirm, count, dropZone, empty, field, heading, iconButton, pairPicker, select, when } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { openDesk } from "./documents-desk.js";
import { forgetUnsaved } from "./documents-saving.js";
import { isWaiting, pairName, pause, progressOf } from "./documents-status.js";

export async function render(root, app, { id, segment }) {
  const { signal } = app;
  if (id) return openDesk(root, app, `api/documents/${encodeURIComponent(id)}`, Number(segment) - 1);

  let [documents, glossaries] = await Promise.all([get("api/documents"), get("api/glossaries")]);
  const list = el(".card.flush");
  function show() {
    fill(list, documents.length
      ? el("ul.files", { "aria-label": "Your documents" }, documents.map((own) => entry(app, own, reload)))
      : empty("document", "No documents yet", "Upload one, check it sentence by sentence, and download it in its own format."));
  }
  async function reload() {
    const before = JSON.stringify(documents);
    documents = await get("api/documents", {}, { signal });
    if (JSON.stringify(documents) !== before) show();
  }
  async function watch() {
    while (await pause(1000, signal)) if (documents.some(isWaiting)) await reload().catch(() => {});
  }
  show();
  fill(root, heading("Documents", "Translate a file, then correct it. The model learns as you go."),
    uploader(app, glossaries), list);
  watch();
}

function uploader(app, glossaries) {
  const route = el("input", { value: "auto", size: 12, spellcheck: "false", title: "As in direct, via:en or direct+via:en,es" });
  const glossary = select([["", "None"], ...glossaries.map((own) => [own.id, own.name])], "");
  const retarget = el("input", { type: "checkbox" });
  async function onfile(file) {
    const fields = { file, ...app.pair, route: route.value.trim(), glossary: glossary.value, retarget: retarget.checked };
    app.go("documents", { id: (await upload("api/documents", fields)).id });
  }
  const formats = `Word, PowerPoint, Excel, HTML, XLIFF, PO, SRT, JSON or text, up to ${app.model.limits.upload_bytes >> 20} MB`;
  return el(".card.stack",
    el(".row.fields", pairPicker(app), field("Glossary", glossary), field("Route", route),
      el("label.row.retarget", retarget, "Replace translations in another language")),
    dropZone("Drop a document here, or choose one", formats, onfile));
}

function entry(app, own, reload) {
  const path = `api/documents/${own.id}`;
  async function discard() {
    if (!await confirm("Delete this document?", `“${own.name}” and its edits will be gone. What the model has learnt stays.`)) return;
    await remove(path);
    forgetUnsaved(path);
    await reload();
  }
  const facts = [pairName(app, own), own.words > 0 && count(own.words, "word"), when(own.created)];
  return el("li", icon("document"),
    el(".grow", el("a.name", { href: app.link("documents", { id: own.id }) }, el("bdi", own.name)),
      el(".muted.small", facts.filter(Boolean).join(" · "))),
    el(".status", own.state === "failed" ? badge("Failed", "bad", own.error) : progressOf(own)),
    el(".actions",
      iconButton("download", `Download ${own.name}`, () => download(`${path}/download`), { disabled: own.state !== "ready" }),
      iconButton("trash", `Delete ${own.name}`, discard)));
}

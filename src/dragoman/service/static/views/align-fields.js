// Fields of the forms that take several files.

import { dropZone, field, iconButton } from "../controls.js";
import { el, fill } from "../dom.js";

/** Of any language, since documents need not be in the model's. */
export const languageName = (tag) => new Intl.DisplayNames("en", { type: "language" }).of(tag.split("-x-")[0]);

/** Holds the chosen `files` until the form is sent. */
export function fileField(label, hint, multiple = false) {
  const files = [];
  const chosen = el(".stack.chosen");
  const zone = dropZone(label, hint, () => {}, { multiple, "aria-label": label });

  function take(given) {
    if (!multiple && given.length) files.length = 0;
    files.push(...[...given].slice(0, multiple ? undefined : 1));
    show();
  }
  function drop(at) {
    files.splice(at, 1);
    show();
  }
  const show = () => fill(chosen, files.map((file, at) =>
    el(".row", el("bdi.grow", file.name), iconButton("close", `Remove ${file.name}`, () => drop(at)))));
  zone.addEventListener("change", (event) => take(event.target.files), { capture: true });
  zone.addEventListener("drop", (event) => take(event.dataTransfer.files));
  return { files, element: el(".stack.files", zone, chosen) };
}

/** Takes any language code, and suggests the model's. */
export function languageField(app, label) {
  const id = `languages-${label.replace(/\W/g, "")}`;
  const input = el("input", { list: id, placeholder: "Automatic, or a code such as de", autocapitalize: "off", spellcheck: "false" });
  const options = Object.entries(app.model.languages).map(([value, { name }]) => el("option", { value }, name));
  return { value: () => input.value.trim(), element: el("div", field(label, input), el("datalist", { id }, options)) };
}

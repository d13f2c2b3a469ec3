// The API key: entering it, dropping it, and saying what it lacks.

import { get, stored } from "./api.js";
import { button, dialog, empty, field, notice } from "./controls.js";
import { el, fill } from "./dom.js";

const PURPOSES = { translate: "translate", memory: "search the memory", correct: "save corrections" };
const WHERE = "The owner’s link is shown when the server starts, and “dragoman key” makes keys for others.";

/** The owner's link holds the key, which must not stay in the address bar. Says whether there was one. */
export function takeKeyFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return false;
  stored.set("key", key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function keyButton(app) {
  const name = app.model?.caller.name ?? "(no key)";
  const label = { "(owner)": "Owner", "(no key)": "Enter a key" }[name] ?? name;
  return button(label, () => askForKey(app), { symbol: "key", look: "quiet" });
}

export function missingPermission(app, permission) {
  return empty("key", "A key is needed",
    `To ${PURPOSES[permission]}, you need a key with the permission “${permission}”. ${WHERE}`,
    button("Enter a key", () => askForKey(app), { look: "primary" }));
}

export function askForKey(app) {
  const input = el("input", { type: "password", required: true, autocomplete: "off" });
  const problem = el("div", { role: "alert" });
  const allowed = (app.model?.caller.permissions ?? []).map((permission) => PURPOSES[permission]);

  function use(key) {
    stored.set("key", key);
    for (const open of document.querySelectorAll("dialog")) open.close();
    return app.restart();
  }
  async function onsubmit(event) {
    event.preventDefault();
    const key = input.value.trim().split("#key=").at(-1);
    try {
      // An open server takes a wrong key for none.
      if ((await get("api/model", {}, { key })).caller.name === "(no key)") throw Error("This API key is not valid");
      await use(key);
    } catch (error) {
      fill(problem, notice("bad", error.message));
    }
  }
  dialog("API key",
    allowed.length > 0 && el("p", `You may ${new Intl.ListFormat("en-GB").format(allowed)}.`),
    el("form.stack", { onsubmit },
      field("Key", input),
      el("p.muted.small", `It is kept in this browser. ${WHERE}`),
      problem,
      el(".row.end", stored.get("key") && button("Forget my key", () => use(null)), el("button.primary", "Use this key"))));
  input.focus();
}

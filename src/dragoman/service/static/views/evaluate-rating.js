// Rating a study's outputs, one at a time: a digit for adequacy, and another for fluency.

import { get, put, stored, withQuery } from "../api.js";
import { button, empty, field, heading } from "../controls.js";
import { el, fill, icon } from "../dom.js";

const SCALES = {
  adequacy: { title: "Adequacy", question: "How much of the meaning does it convey?", grades: ["None", "Little", "Much", "Most", "All"] },
  fluency: { title: "Fluency", question: "How well is it written?", grades: ["Unreadable", "Disfluent", "Awkward", "Good", "Flawless"] },
};

export async function rating(root, app, id, name) {
  const { signal } = app;
  const path = `api/ratings/${id}`;
  const study = await get(path);
  if (study.asks_for_name && !name) return askName(root, app, id, study);
  const [stage, progress] = [el(".stack"), el(".row.progress", { role: "status" })];
  let shown, waiting = false;
  let active = "adequacy"; // the scale that the next digit is for

  async function turnTo(request) {
    waiting = true;
    try {
      shown = await request;
      active = "adequacy";
    } finally {
      waiting = false;
      if (shown) show();
    }
    stage.querySelector(".output")?.focus();
  }
  const go = (position) => turnTo(get(`${path}/items`, { name, position }));
  const back = () => shown.position > 0 && go(shown.position - 1);
  const forward = () => shown.position < shown.done && go(shown.position + 1 < shown.total ? shown.position + 1 : null);

  function grade(scale, value) {
    if (waiting) return;
    const { grades } = shown.item;
    grades[scale] = value;
    active = scale === "adequacy" ? "fluency" : "adequacy";
    const isComplete = grades.adequacy && grades.fluency && (scale === "fluency" || shown.position >= shown.done);
    show();
    if (isComplete) return turnTo(put(withQuery(`${path}/items/${shown.position}`, { name }), grades));
    stage.querySelector("fieldset.active").focus();
  }
  const choices = ([scale, { title, question, grades }]) => el("fieldset", { class: scale === active && "active", tabindex: -1 },
    el("legend", el("strong", title), " ", el("span.muted", question)),
    el(".grades", grades.map((label, at) => el("button",
      { type: "button", "aria-pressed": shown.item.grades[scale] === at + 1, onclick: () => grade(scale, at + 1) }, el("b", at + 1), el("span", label)))));
  function text(kind, title, side) {
    const language = study.languages[side];
    const attributes = language ? { lang: language.tag, dir: language.right_to_left ? "rtl" : "ltr" } : { lang: "", dir: "auto" };
    return el(`.passage.${kind}`, { tabindex: -1 }, el("h3", title),
      shown.item[kind] ? el("p.text", attributes, shown.item[kind]) : el("p.muted", "(Empty)"));
  }
  function show() {
    const { item, done, total, position } = shown;
    fill(progress, el("progress.grow", { value: done, max: total, "aria-label": "Rated" }), el("span.muted.number", `${done} of ${total} rated`));
    fill(stage,
      item ? [
        el("section.card.flush", text("source", "Source", 0), item.reference && text("reference", "Reference", 1), text("output", "Translation to rate", 1)),
        el("section.card.stack", Object.entries(SCALES).map(choices)),
      ] : el(".card", empty("check", "All rated", "Thank you. Your ratings are saved, and you can still go back to change them.")),
      el(".row.spread", button("Previous", back, { symbol: "back", look: "quiet", disabled: !position }),
        item && el("span.muted.small.wide-only", el("kbd", "1"), "–", el("kbd", "5"), " for adequacy, then for fluency. Each rating is saved, so stop when you like."),
        button(["Next", icon("arrow")], forward, { look: "quiet", disabled: position >= done })));
  }
  addEventListener("keydown", (event) => {
    if (waiting || !shown || event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    const digit = /^[1-5]$/.exec(event.key)?.[0] ?? /^Digit([1-5])$/.exec(event.code)?.[1];
    if (digit && shown.item) grade(active, Number(digit));
    else if (event.key === "ArrowLeft") back();
    else if (event.key === "ArrowRight") forward();
    else if (event.key === "Backspace" && shown.item) go(shown.position);
  }, { signal });

  fill(root, el(".stack.rating", heading(el("bdi", study.title), ["Rating as ", el("bdi", study.asks_for_name ? name : app.model.caller.name)],
    el("a.button", { href: app.link("evaluate") }, "Stop for now")), progress, stage));
  await go();
}

function askName(root, app, id, study) {
  const input = el("input", { required: true, maxlength: 60, pattern: String.raw`[^\(\)]*[^\(\)\s][^\(\)]*`, title: "A name without brackets", dir: "auto", value: stored.get("rater") });
  function onsubmit(event) {
    event.preventDefault();
    stored.set("rater", input.value);
    app.go("evaluate", { rate: id, name: input.value });
  }
  fill(root, el("form.card.stack.welcome", { onsubmit }, el("h1", el("bdi", study.title)),
    el("p.muted", `There are ${study.total.toLocaleString("en")} translations to rate. To resume, give the same name as before.`),
    field("Your name", input), el("button.primary", "Start rating")));
  input.select();
}

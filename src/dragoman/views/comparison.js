"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("controls");
const controls = form.elements;
const more = document.getElementById("more");
const [allBox, ...boxes] = document.querySelectorAll("#systems input");
const LINES_ON_SHOW = 50;
const TAGS = { 1: "u", 2: "mark" }; // by verdict

// Each takes the scores of a line, with the baseline's first and higher always better. The highest leads.
const ORDERS = {
  line: () => 0,
  spread: (scores) => Math.max(...scores) - Math.min(...scores),
  gain: ([baseline, ...rest]) => mean(rest) - baseline,
  loss: ([baseline, ...rest]) => baseline - mean(rest),
  worst: (scores) => -mean(scores),
};

let systems = [];
let chosen = [];
let first = 0;

function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function marked(text, marks) {
  const characters = Array.from(text);
  const parts = document.createDocumentFragment();
  let done = 0;
  for (let at = 0; at < marks.length; at += 3) {
    const [verdict, start, end] = marks.slice(at, at + 3);
    parts.append(characters.slice(done, start).join(""));
    parts.append(element(TAGS[verdict], {}, characters.slice(start, end).join("")));
    done = end;
  }
  if (done < characters.length) parts.append(characters.slice(done).join(""));
  return parts;
}

function row(label, text, figure, lang = data.language) {
  return element(
    "tr",
    {},
    element("th", {}, element("bdi", {}, label)),
    element("td", { className: "text", dir: "auto", lang }, text),
    element("td", { className: "figure" }, figure),
  );
}

function referenceLabel(line, which) {
  return line.references.length > 1 ? `Reference ${which + 1}` : "Reference";
}

function translationRow(line, choice, referenceRows) {
  const { text, marks, reference, lacks, scores } = line.translations[choice];
  const names = systems.filter((system) => line.choices[system] === choice).map((system) => data.systems[system]);
  const made = row(names.join(", "), marked(text, marks), scores[controls.figure.value].toFixed(1));
  const show = (shown) => () =>
    referenceRows[reference].cells[1].replaceChildren(marked(line.references[reference], shown));
  made.tabIndex = 0;
  made.title = `Marked against ${referenceLabel(line, reference).toLowerCase()}`;
  made.onmouseenter = made.onfocus = show(lacks);
  made.onmouseleave = made.onblur = show([]);
  return made;
}

function lineTable(number) {
  const line = data.lines[number];
  const references = line.references.map((text, which) => row(referenceLabel(line, which), marked(text, []), ""));
  const heading = row(`Line ${number + 1}`, data.source?.[number] || " ", figure().title, "");
  const choices = [...new Set(systems.map((system) => line.choices[system]))];
  choices.sort((one, other) => merit(line, other) - merit(line, one));
  return element(
    "table",
    { className: "line" },
    element("thead", {}, heading, ...references),
    element("tbody", {}, ...choices.map((choice) => translationRow(line, choice, references))),
  );
}

function figure() {
  return data.figures[controls.figure.value];
}

function merit(line, choice) {
  return figure().sign * line.translations[choice].scores[controls.figure.value];
}

function mentions(number, wanted) {
  const line = data.lines[number];
  const translations = systems.map((system) => line.translations[line.choices[system]].text);
  const texts = [data.source?.[number] ?? "", ...line.references, ...translations];
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

function choose() {
  systems = [...boxes.keys()].filter((system) => boxes[system].checked);
  allBox.checked = systems.length === boxes.length;
  const scores = data.lines.map((line) => systems.map((system) => merit(line, line.choices[system])));
  const ranks = scores.map(ORDERS[controls.order.value]);
  const least = Number(controls.least.value);
  const wanted = controls.find.value.toLowerCase();
  chosen = [...scores.keys()]
    .filter((number) => ORDERS.spread(scores[number]) >= least && (!wanted || mentions(number, wanted)))
    .sort((one, other) => ranks[other] - ranks[one]);
  draw(0);
}

function draw(start) {
  first = start;
  const shown = chosen.slice(first, first + LINES_ON_SHOW);
  document.getElementById("lines").replaceChildren(...shown.map(lineTable));
  controls.count.value = shown.length ? `${first + 1}–${first + shown.length} of ${chosen.length}` : "No lines";
  controls.previous.disabled = first === 0;
  controls.next.disabled = more.disabled = first + LINES_ON_SHOW >= chosen.length;
}

function turn(pages) {
  draw(first + pages * LINES_ON_SHOW);
  form.nextElementSibling.scrollIntoView();
}

controls.figure.append(...data.figures.map(({ title }, number) => new Option(title, number)));
// Of the usual figures, chrF is the steadiest on one sentence.
controls.figure.value = Math.max(data.figures.findIndex(({ title }) => title === "chrF"), 0);
form.onsubmit = (event) => event.preventDefault();
form.oninput = choose;
boxes.forEach((box) => (box.onchange = choose));
allBox.onchange = () => {
  boxes.forEach((box) => (box.checked = allBox.checked));
  choose();
};
controls.previous.onclick = () => turn(-1);
controls.next.onclick = more.onclick = () => turn(1);
choose();

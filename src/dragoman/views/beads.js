const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("controls"), controls = form.elements;
const PAGE = 300;
const FILTERS = {
  all: () => true,
  doubtful: ([, , confidence]) => confidence < data.doubtful,
  lone: ([source, target]) => !source.length || !target.length,
  merged: ([source, target]) => source.length > 1 || target.length > 1,
};
let matches = [], first = 0;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function cell(bead, side) {
  return element("td", {}, ...bead[side].map(number => {
    const [text, place] = data.sides[side][number];
    return element("p", {dir: "auto"}, element("small", {title: place}, number), text);
  }));
}

function row(number, isMatch, isApart) {
  const bead = data.beads[number];
  const classes = {lone: FILTERS.lone(bead), doubtful: FILTERS.doubtful(bead), context: !isMatch, apart: isApart};
  const className = Object.keys(classes).filter(name => classes[name]).join(" ");
  return element("tr", {className}, cell(bead, 0), cell(bead, 1), element("td", {className: "figure"}, bead[2].toFixed(2)));
}

function draw() {
  const shown = new Set(matches.slice(first, first + PAGE));
  const near = new Set([...shown].flatMap(number => [number - 1, number, number + 1]).filter(number => data.beads[number]));
  const rows = [...near].map((number, at) => row(number, shown.has(number), at > 0 && !near.has(number - 1)));
  document.querySelector("#beads tbody").replaceChildren(...rows);
  controls.count.value = shown.size ? `${first + 1}–${first + shown.size} of ${matches.length}` : "None";
  controls.previous.disabled = !first;
  controls.next.disabled = first + PAGE >= matches.length;
}

function filter() {
  const sought = controls.find.value.toLowerCase();
  const holds = (bead, side) => bead[side].some(number => data.sides[side][number][0].toLowerCase().includes(sought));
  matches = [...data.beads.keys()].filter(number => {
    const bead = data.beads[number];
    return FILTERS[controls.show.value](bead) && (holds(bead, 0) || holds(bead, 1));
  });
  first = 0;
  draw();
}

function turn(pages) {
  first += pages * PAGE;
  draw();
  scrollTo(0, 0);
}

form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());
controls.previous.addEventListener("click", () => turn(-1));
controls.next.addEventListener("click", () => turn(1));
filter();

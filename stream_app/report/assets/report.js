"use strict";
// Crawled text reaches the page only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const ROWS = 8;
const EXAMPLES = 4;

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const percent = (part, whole) => `${whole ? ((100 * part) / whole).toFixed(1) : "0.0"}%`;
const countBelow = (pairs, cut) => pairs.reduce((sum, [step, n]) => sum + (step < cut ? n : 0), 0);
const total = (pairs) => countBelow(pairs, Infinity);
const scoreAt = (step) => Number((data.threshold + step * data.step).toFixed(6));
const stepOf = (score) => Math.floor(Number(((score - data.threshold) / data.step).toFixed(6)));

const firstStep = Math.min(stepOf(1), 0);
const endStep = Math.max(stepOf(5) + 1, 0);
const across = (step) => `${(100 * (step - firstStep)) / (endStep - firstStep)}%`;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function drawBars(container, pairs, first, end, describe) {
  const counts = new Map(pairs);
  const steps = Array.from({ length: end - first }, (_, index) => first + index);
  const tallest = Math.max(1, ...steps.map((step) => counts.get(step) ?? 0));
  return steps.map((step) => {
    const count = counts.get(step) ?? 0;
    const bar = element("div", "bar");
    bar.style.height = count ? `max(2px, ${(100 * count) / tallest}%)` : "0";
    bar.title = `${describe(step)}: ${number(count)}`;
    container.append(bar);
    return bar;
  });
}

function tableRow(name, count, share) {
  const bar = element("span", "share");
  bar.style.width = `${90 * share}px`;
  const cells = [[name], [count], [bar, percent(share, 1)]];
  return element("tr", "", ...cells.map((content) => element("td", "", ...content)));
}

function fillTable(id, rows, whenEmpty) {
  const note = element("td", "note", whenEmpty);
  note.colSpan = 3;
  byId(id).replaceChildren(...(rows.length ? rows : [element("tr", "", note)]));
}

function showReasons(cut, unreadable) {
  const rows = data.reasons
    .map(([reason, steps]) => [reason, countBelow(steps, cut)])
    .filter(([, count]) => count)
    .sort((a, b) => b[1] - a[1])
    .map(([reason, count]) => tableRow(reason, number(count), count / unreadable));
  fillTable("reasons", rows, "No document is unreadable.");
}

// The lower Wilson bound of a share: 90 of 100 is worse than 1 of 1.
function surelyAtLeast(count, all) {
  const z = 1.96;
  const half = z * Math.sqrt((count * (all - count)) / all + (z * z) / 4);
  return (count + (z * z) / 2 - half) / (all + z * z);
}

function showHosts(cut) {
  const rows = data.hosts
    .map(([host, steps]) => ({ host, count: countBelow(steps, cut), all: total(steps) }))
    .filter(({ count }) => count)
    .sort((a, b) => surelyAtLeast(b.count, b.all) - surelyAtLeast(a.count, a.all))
    .slice(0, ROWS)
    .map(({ host, count, all }) => tableRow(host, `${number(count)} of ${number(all)}`, count / all));
  const whenEmpty = data.hosts.length
    ? "No host has an unreadable document."
    : "No record has a URL. Name the field with --url-field.";
  fillTable("hosts", rows, whenEmpty);
}

function exampleCard(example) {
  const facts = [example.url ?? example.id, ...example.reasons];
  if (example.coherence !== null) facts.push(`coherence ${example.coherence.toFixed(2)}`);
  const heading = element("p", "note", element("b", "", example.score.toFixed(2)), ` · ${facts.join(" · ")}`);
  heading.title = example.id;
  const pieces = example.pieces.map(([text, reason]) => {
    if (reason === null) return text;
    const mark = element("mark", "", text);
    mark.title = reason;
    return mark;
  });
  return element("article", "", heading, element("p", "text", ...pieces));
}

function showExamples(cut) {
  const rising = [...data.examples].sort((a, b) => a.score - b.score);
  const sides = {
    below: rising.filter(({ step }) => step < cut).reverse(),
    above: rising.filter(({ step }) => step >= cut),
  };
  for (const [id, examples] of Object.entries(sides)) {
    const cards = examples.slice(0, EXAMPLES).map(exampleCard);
    byId(id).replaceChildren(...(cards.length ? cards : [element("p", "note", "None.")]));
  }
}

function applyThreshold(cut, bars) {
  const documents = total(data.steps);
  const unreadable = countBelow(data.steps, cut);
  byId("threshold-value").textContent = String(scoreAt(cut));
  byId("threshold").ariaValueText = String(scoreAt(cut));
  byId("cut").style.left = across(cut);
  bars.forEach((bar, index) => bar.classList.toggle("rejected", firstStep + index < cut));
  for (const [id, count] of [["readable", documents - unreadable], ["unreadable", unreadable]]) {
    byId(id).textContent = number(count);
    byId(`${id}-share`).textContent = `(${percent(count, documents)})`;
  }
  showReasons(cut, unreadable);
  showHosts(cut);
  showExamples(cut);
}

function showTotals() {
  const deadLetters = data.deadLetters.map(([reason, count]) => `${reason} ${number(count)}`);
  const unscored = countBelow(data.steps, data.alwaysRejected + 1);
  byId("origin").textContent = `${data.origin} · model ${data.model}`;
  byId("documents").textContent = number(total(data.steps));
  byId("dead-letters").textContent = number(data.deadLetters.reduce((sum, [, n]) => sum + n, 0));
  if (deadLetters.length) byId("dead-letter-reasons").textContent = `(${deadLetters.join(", ")})`;
  if (unscored) {
    byId("unscored").textContent = `Not drawn: ${number(unscored)} unreadable at any threshold.`;
  }
}

function showCoherence() {
  const scored = total(data.coherence);
  if (!scored) return;
  const perPoint = Math.round(1 / data.coherenceStep);
  byId("coherence").hidden = false;
  byId("coherent").textContent = `${number(data.coherent)} coherent (${percent(data.coherent, scored)})`;
  const describe = (step) => `From ${(step / perPoint).toFixed(1)}`;
  drawBars(byId("coherence-histogram"), data.coherence, perPoint, 3 * perPoint + 1, describe);
}

function showScores() {
  const describe = (step) => `${scoreAt(step)} to ${scoreAt(step + 1)}`;
  const bars = drawBars(byId("histogram"), data.steps, firstStep, endStep, describe);
  for (const score of [1, 2, 3, 4, 5]) {
    const tick = element("span", "", String(score));
    tick.style.left = across((score - data.threshold) / data.step);
    byId("axis").append(tick);
  }
  const slider = Object.assign(byId("threshold"), { min: firstStep, max: endStep, value: 0 });
  slider.addEventListener("input", () => {
    // The outer bars may reach past the scale, and a threshold may not.
    if (scoreAt(slider.valueAsNumber) < 1) slider.stepUp();
    if (scoreAt(slider.valueAsNumber) > 5) slider.stepDown();
    applyThreshold(slider.valueAsNumber, bars);
  });
  applyThreshold(0, bars);
}

showTotals();
showCoherence();
showScores();

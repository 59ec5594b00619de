"use strict";
// Crawled text reaches the page only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const meanings = new Map(data.meanings);
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const LANGUAGE_ROWS = 8;
const SHARE_PIXELS = 40;
const last = data.thresholds.length - 1;

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const percent = (part, whole) => `${whole ? ((100 * part) / whole).toFixed(1) : "0.0"}%`;
const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const asFlag = (threshold) =>
  threshold.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 20 });

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function drawBars(container, counts, describe) {
  const tallest = Math.max(1, ...counts);
  return counts.map((count, index) => {
    const bar = element("div", "bar");
    bar.style.height = count ? `max(2px, ${(100 * count) / tallest}%)` : "0";
    bar.title = `${describe(index)}: ${number(count)}`;
    container.append(bar);
    return bar;
  });
}

function tableRow(name, count, share, meaning) {
  const bar = element("span", "share");
  bar.style.width = `${SHARE_PIXELS * share}px`;
  // A name that is too long for its line breaks after a dot.
  const parts = name.split(/(?<=\.)/).flatMap((part) => [part, element("wbr")]);
  const cells = [parts, [count], [bar, percent(share, 1)]].map((each) => element("td", "", ...each));
  return element("tr", "", ...cells, ...(meaning ? [element("td", "note", meaning)] : []));
}

const reasonRow = (whole) => ([reason, count]) =>
  tableRow(reason, number(count), count / whole, meanings.get(reason));
const shareRow = ([name, count, all]) =>
  tableRow(name, `${number(count)} of ${number(all)}`, count / all);

function fillTable(id, rows, whenEmpty) {
  const empty = element("tr", "", element("td", "note", whenEmpty));
  byId(id).replaceChildren(...(rows.length ? rows : [empty]));
}

function showLanguages(languages) {
  const rows = languages.map(([code, readable, all]) => [
    code === null ? "Not known" : `${languageNames.of(code)} (${code})`,
    all - readable,
    all,
  ]);
  if (rows.length > LANGUAGE_ROWS) {
    const rest = rows.splice(LANGUAGE_ROWS - 1);
    rows.push([`${rest.length} others`, ...[1, 2].map((at) => sum(rest.map((row) => row[at])))]);
  }
  fillTable("languages", rows.map(shareRow), "There is no document.");
}

function showTokens(read) {
  const all = data.tokensBefore;
  if (!all) return;
  const saved = element("b", "", `${number(all - read)} tokens saved (${percent(all - read, all)}).`);
  byId("saving").replaceChildren(saved, ` An extractor reads ${number(read)} of ${number(all)}.`);
  const rows = [
    ["Left in readable documents", read],
    ["Cut as boilerplate or as unreadable passages", all - data.tokensLeft],
    ["Left in unreadable documents", data.tokensLeft - read],
  ];
  fillTable("tokens", rows.map(([name, count]) => tableRow(name, number(count), count / all)));
}

function heading(example, reasons) {
  const facts = [example.url ?? example.id, example.language, ...reasons].filter(Boolean);
  if (example.coherence !== null) facts.push(`coherence ${example.coherence.toFixed(2)}`);
  const score = element("b", "", example.score?.toFixed(3) ?? "No score");
  const line = element("p", "note", score, ` · ${facts.join(" · ")}`);
  line.title = example.id;
  return line;
}

function marked([text, reason]) {
  if (reason === null) return text;
  const mark = element("mark", "", text);
  mark.dataset.reason = reason;
  mark.title = meanings.get(reason) ?? reason;
  return mark;
}

function excerpt({ whole, best, worst, words, wordsLeftOut }) {
  if (whole) return [element("p", "text whole", ...whole.map(marked))];
  const lines = worst.map((piece) => element("p", "text", marked(piece)));
  return [
    element("h3", "", "Best stretch"),
    element("p", "text best", best),
    ...(lines.length ? [element("h3", "", "Worst lines"), ...lines] : []),
    element("p", "note left-out", `${number(wordsLeftOut)} of its ${number(words)} words are not shown.`),
  ];
}

function showExamples(threshold) {
  const below = data.examples.filter(({ score }) => score < threshold).reverse();
  const above = data.examples.filter(({ score }) => score >= threshold);
  for (const [id, examples] of Object.entries({ below, above })) {
    const cards = examples
      .slice(0, data.examplesASide)
      .map((each) => element("article", "", heading(each, id === "below" ? each.reasons : []), ...excerpt(each)));
    byId(id).replaceChildren(...(cards.length ? cards : [element("p", "note", "None.")]));
  }
  const codes = new Set([...document.querySelectorAll("mark")].map((mark) => mark.dataset.reason));
  byId("legend").replaceChildren(
    ...[...codes].sort().flatMap((code) => [element("dt", "", code), element("dd", "", meanings.get(code) ?? "")]),
  );
}

function applyThreshold(index, bars) {
  const [threshold, view] = [data.thresholds[index], data.views[index]];
  const unreadable = data.documents - view.readable;
  byId("threshold-value").textContent = byId("threshold").ariaValueText = asFlag(threshold);
  byId("cut").style.left = `${(100 * index) / last}%`;
  bars.forEach((bar, at) => bar.classList.toggle("rejected", at < index));
  for (const [id, count] of [["readable", view.readable], ["unreadable", unreadable]]) {
    byId(id).textContent = number(count);
    byId(`${id}-share`).textContent = `(${percent(count, data.documents)})`;
  }
  fillTable("reasons", view.reasons.map(reasonRow(unreadable)), "No document is unreadable.");
  const noHosts = data.hasHosts
    ? "No host has an unreadable document."
    : "No record has a URL. Name the field with --url-field.";
  fillTable("hosts", view.hosts.map(shareRow), noHosts);
  showLanguages(view.languages);
  showTokens(view.tokensRead);
  showExamples(threshold);
}

function showTotals() {
  const deadLetters = sum(data.deadLetters.map(([, count]) => count));
  byId("origin").textContent = `${data.origin} · model ${data.model}`;
  byId("marked-under").textContent = String(data.markedUnder);
  byId("documents").textContent = number(data.documents);
  byId("dead-letters").textContent = number(deadLetters);
  byId("unread").hidden = !deadLetters;
  fillTable("dead-letter-reasons", data.deadLetters.map(reasonRow(deadLetters)), "");
  if (data.neverReadable) {
    const why = data.tokensBefore
      ? "with nothing left, or unreadable whatever their score"
      : "unreadable at any threshold";
    byId("unscored").textContent = `Not drawn: ${number(data.neverReadable)} ${why}.`;
  }
}

function showCuts() {
  if (!data.tokensBefore) return;
  byId("exact").hidden = true;
  byId("clean").hidden = byId("clean-limit").hidden = false;
  byId("cut-pages").hidden = !data.cuts.length;
  for (const page of data.cuts) {
    const pieces = page.pieces.map(([text, cut]) => element("p", "text", cut ? element("del", "", text) : text));
    byId("cuts").append(element("article", "", heading(page, []), ...pieces));
  }
}

function showCoherence() {
  const counts = new Map(data.coherence);
  if (!counts.size) return;
  const perPoint = Math.round(1 / data.coherenceStep);
  const bars = Array.from({ length: 2 * perPoint + 1 }, (_, at) => counts.get(perPoint + at) ?? 0);
  byId("coherence").hidden = false;
  byId("coherent").textContent = `${number(data.coherent)} coherent (${percent(data.coherent, sum(bars))})`;
  drawBars(byId("coherence-histogram"), bars, (at) => `From ${(1 + at / perPoint).toFixed(1)}`);
}

function showAxis() {
  for (const score of [1, 2, 3, 4, 5]) {
    const above = Math.max(1, data.thresholds.findIndex((threshold) => threshold >= score));
    const [low, high] = data.thresholds.slice(above - 1);
    const tick = element("span", "", String(score));
    tick.style.left = `${(100 * (above - (high - score) / (high - low))) / last}%`;
    byId("axis").append(tick);
  }
}

function showScores() {
  // A bar lies between two thresholds, and the last also holds the top score itself.
  const counts = [...data.histogram.slice(0, last - 1), sum(data.histogram.slice(last - 1))];
  const histogram = byId("histogram");
  const bars = drawBars(histogram, counts, (at) => `${data.thresholds[at]} to ${data.thresholds[at + 1]}`);
  const slider = Object.assign(byId("threshold"), { min: -data.start, max: last - data.start, value: 0 });
  const follow = () => applyThreshold(data.start + slider.valueAsNumber, bars);
  slider.addEventListener("input", follow);
  histogram.addEventListener("pointerdown", (event) => histogram.setPointerCapture(event.pointerId));
  for (const type of ["pointermove", "pointerup"]) {
    histogram.addEventListener(type, (event) => {
      if (!histogram.hasPointerCapture(event.pointerId)) return;
      const { left, width } = histogram.getBoundingClientRect();
      slider.value = Math.round((last * (event.clientX - left)) / width) - data.start;
      follow();
    });
  }
  follow();
}

showTotals();
showCuts();
showCoherence();
showAxis();
showScores();

// The documents on each side of the threshold.

const EXAMPLE_ROWS = 3;

function marked([text, reason]) {
  if (reason === null) return text;
  const mark = element("mark", "", text);
  mark.dataset.reason = reason;
  mark.title = meanings.get(reason) ?? reason;
  return mark;
}

function excerpt({ whole, best, worst, words, wordsShown }) {
  if (whole) return [userText("p", "text whole", ...whole.map(marked))];
  const perCharacter = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(best) ? " Two Chinese or Japanese characters count as one." : "";
  const lines = worst.map((piece) => userText("p", "text", marked(piece)));
  return [
    element("h3", "", "Best stretch"),
    userText("p", "text best", best),
    ...(lines.length ? [element("h3", "", "Worst lines"), ...lines] : []),
    element("p", "note left-out", `${number(words - wordsShown)} of its ${number(words)} words are not shown.${perCharacter}`),
  ];
}

function showExamples() {
  const sides = {
    below: [data.examples.filter(({ passes }) => passes <= current).reverse(), data.histogram.slice(0, current)],
    above: [data.examples.filter(({ passes }) => passes > current), data.histogram.slice(current)],
  };
  for (const [id, [examples, bars]] of Object.entries(sides)) {
    const all = sum(bars);
    const held = `The report holds ${number(examples.length)} of ${number(all)}: those nearest to each step of the threshold.`;
    byId(`${id}-note`).textContent = all ? (examples.length < all ? held : "") : "None.";
    fillList(id, examples, EXAMPLE_ROWS, (each) => element("article", "", ...heading(each), ...excerpt(each)));
  }
}

function showMarks() {
  const codes = data.examples.flatMap(({ whole, worst }) => whole ?? worst).map(([, reason]) => reason).filter(Boolean);
  byId("marks").hidden = !codes.length;
  byId("marked-under").textContent = String(data.markedUnder);
  showLegend("legend", codes);
}

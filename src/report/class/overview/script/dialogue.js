// A failure's dialogue, with what was expected beside what was printed.

/** @param {Dialogue} dialogue */
function drawDialogue({ start, before, expected, actual, focus, end }) {
  const table = make("table", { class: "dialogue" });
  for (const [label, lines] of start) table.append(...labelled([label, drawLines(lines)]));
  if (before.length) {
    const texts = before.map(([, line]) => line);
    const lines = drawLines(texts, (index) => (before[index][0] ? "typed" : ""));
    table.append(...labelled(["Leading up to it (> is typed)", lines]));
  }
  if (expected) {
    const sides = [drawSide(expected, focus[0]), drawSide(actual, focus[1])];
    table.append(...labelled(["Expected", sides[0]], ["Printed", sides[1]]));
  } else if (actual.length) {
    table.append(...labelled(["Printed last", drawLines(actual)]));
  }
  for (const [label, lines] of end) table.append(...labelled([label, drawLines(lines)]));
  return table;
}

/** A row of labels, and a row of their cells. @param {[string, HTMLElement][]} columns */
function labelled(...columns) {
  const colspan = String(2 / columns.length);
  for (const [, cell] of columns) cell.setAttribute("colspan", colspan);
  return [
    make("tr", {}, ...columns.map(([label]) => make("th", { colspan }, label))),
    make("tr", {}, ...columns.map(([, cell]) => cell)),
  ];
}

/** @param {string[]} lines @param {number | null} focus */
function drawSide(lines, focus) {
  return drawLines(lines, (index) => (index === focus ? "differs" : ""));
}

/** @param {string[]} lines @param {(index: number) => string} style */
function drawLines(lines, style = () => "") {
  const drawn = lines.map((line, index) => make("div", { class: style(index) }, line));
  return make("td", { class: "code" }, ...drawn, !lines.length && make("i", {}, "(nothing)"));
}

/** @param {Example | Problem} failure */
function drawEvidence({ message, errors, dialogue }) {
  return [
    message && paragraph(message),
    errors && make("pre", {}, errors),
    dialogue && drawDialogue(dialogue),
  ];
}

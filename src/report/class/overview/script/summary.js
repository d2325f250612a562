// The top of the page: the marks, the progress, the suspect cases, and who needs a person's attention.

const BANDS = 10;

function drawSummary() {
  const { students } = marking;
  const standing = students.map((it) => [it.id, it.section, it.flags, it.reason, it.is_unmarked]);
  redraw("#marks > div", students, drawMarks);
  redraw("#progress > div", standing, drawProgress);
  redraw("#suspects > div", surveyCount, drawSuspects);
  redraw("#attention > div", standing, drawAttention);
}

function drawMarks() {
  const assessed = marking.students.filter((student) => student.is_assessed);
  const totals = assessed.map((student) => student.total ?? 0).sort((a, b) => a - b);
  const everyone = count(marking.students.length, "student");
  const sentence = make("p", {}, `${totals.length.toLocaleString("en")} of ${everyone} have automatic marks.`);
  if (!totals.length) return [sentence];
  const mean = totals.reduce((sum, total) => sum + total) / totals.length;
  const median = (totals[(totals.length - 1) >> 1] + totals[totals.length >> 1]) / 2;
  sentence.append(
    ` Totals run from ${marks(totals[0])} to ${marks(totals[totals.length - 1])}`,
    ` out of ${marks(survey.out_of)}. The median is ${marks(median)},`,
    ` and the mean is ${Number(mean.toFixed(2))}.`,
  );
  const incomplete = assessed.filter((student) => student.is_unmarked).length;
  return [
    sentence,
    incomplete > 0 && quiet(`A TA's mark is still to come in ${count(incomplete, "total")}.`),
    survey.out_of > 0 && drawDistribution(totals),
  ];
}

/** @param {number[]} totals */
function drawDistribution(totals) {
  const edges = Array.from({ length: BANDS + 1 }, (_, band) =>
    marks((survey.out_of * band) / BANDS),
  );
  const rows = edges.map((from, band) => {
    const to = edges[band + 1] ?? "Infinity";
    const size = totals.filter((total) => total >= Number(from) && total < Number(to)).length;
    return { label: band < BANDS ? `${from} to under ${to}` : `${from} or more`, size };
  });
  const largest = Math.max(...rows.map(({ size }) => size));
  const drawn = rows.reverse().map(({ label, size }) => {
    const bar = make("div", { style: `width: ${(100 * size) / largest}%` });
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, label),
      make("td", {}, String(size)),
      make("td", {}, bar),
    );
  });
  return make(
    "table",
    { class: "distribution", "aria-label": "Students in each band of totals" },
    ...drawn,
  );
}

function drawProgress() {
  const rows = [everyone(), ...sectionLists()].map((list) => {
    const all = list.students.length;
    const done = list.students.filter((index) => !marking.students[index].is_unmarked).length;
    const bar = make("progress", { max: String(all), value: String(done), "aria-hidden": "true" });
    const name = make("th", { scope: "row" }, narrowButton(list.label, list));
    return make("tr", {}, name, make("td", {}, `${done} of ${all} done`), make("td", {}, bar));
  });
  return [make("table", { class: "distribution" }, ...rows)];
}

function drawSuspects() {
  const suspects = survey.cases.filter((it) => it.is_suspect);
  return suspects.length ? firstFew(suspects, 8, drawSuspect) : [make("p", {}, "None.")];
}

/** @param {Case} suspect */
function drawSuspect(suspect) {
  const list = caseList(survey.cases.indexOf(suspect));
  const causes = survey.failures.listed.filter((failure) => failure.cases.includes(suspect.name));
  return fold(list, `⚠ ${suspect.name}: ${suspect.failed} of ${suspect.ran} fail`, () => [
    make("ul", {}, ...causes.map((failure) => make("li", {}, failure.heading))),
    studentLinks(list),
  ]);
}

function drawAttention() {
  const folds = flagLists().map((list) => fold(list, list.label, () => drawFlagged(list)));
  return folds.length ? folds : [make("p", {}, "Nobody.")];
}

/** @param {List} list */
function drawFlagged(list) {
  const hasReasons = list.students.every((index) => marking.students[index].reason);
  if (!hasReasons || list.name === "flag:no-submission") return [studentLinks(list)];
  return firstFew(list.students, 30, (index) => {
    const reason = masked(marking.students[index].reason ?? "", index);
    return make("p", { class: "message" }, studentLink(index, list), `: ${reason}`);
  });
}

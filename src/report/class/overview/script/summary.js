// The top of the page: the marks, the suspect cases, and who needs a person's attention.

const BANDS = 10;

/** What each flag means, the most urgent first. */
const FLAGS = {
  ungraded: "the marking failed, and this is not a zero",
  unreadable: "a damaged archive, or no source",
  ambiguous: "it is not clear what to mark",
  unmatched: "not on the roster",
  "no-submission": "nothing was handed in",
  incomplete: "a TA's mark is missing",
  late: "handed in after the deadline",
  patched: "marked with a TA's patch",
  overridden: "a TA set the total",
};

function drawMarks() {
  const marked = CLASS.students.filter((student) => student.is_marked);
  const totals = marked.map((student) => student.total ?? 0).sort((a, b) => a - b);
  const section = find("#marks");
  section.append(
    make(
      "p",
      {},
      `Marked ${totals.length.toLocaleString("en")} of ${count(CLASS.students.length, "student")}.`,
    ),
  );
  if (!totals.length) return;
  const mean = totals.reduce((sum, total) => sum + total) / totals.length;
  const median = (totals[(totals.length - 1) >> 1] + totals[totals.length >> 1]) / 2;
  section.lastElementChild?.append(
    ` Totals run from ${marks(totals[0])} to ${marks(totals[totals.length - 1])}`,
    ` out of ${marks(CLASS.out_of)}. The median is ${marks(median)},`,
    ` and the mean is ${Number(mean.toFixed(2))}.`,
  );
  const incomplete = marked.filter((student) => student.flags.includes("incomplete")).length;
  if (incomplete)
    section.append(quiet(`A TA's mark is still to come in ${count(incomplete, "total")}.`));
  if (CLASS.out_of > 0) section.append(drawDistribution(totals));
}

/** @param {number[]} totals */
function drawDistribution(totals) {
  const edges = Array.from({ length: BANDS + 1 }, (_, band) =>
    marks((CLASS.out_of * band) / BANDS),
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

function drawSuspects() {
  const suspects = CLASS.cases.filter((it) => it.is_suspect);
  const draw = (/** @type {Case} */ suspect) => {
    const column = CLASS.cases.indexOf(suspect);
    const students = studentsWhere((student) => student.verdicts[column] === "f");
    const causes = CLASS.failures.listed.filter((failure) => failure.cases.includes(suspect.name));
    return fold(students, `⚠ ${suspect.name}: ${suspect.failed} of ${suspect.ran} fail`, () => [
      make("ul", {}, ...causes.map((failure) => make("li", {}, failure.heading))),
      studentLinks(students),
    ]);
  };
  find("#suspects").append(
    ...(suspects.length ? firstFew(suspects, 8, draw) : [make("p", {}, "None.")]),
  );
}

function drawAttention() {
  const withReason = (/** @type {number} */ student) => {
    const { reason } = CLASS.students[student];
    return make("p", { class: "message" }, studentLink(student), reason && `: ${reason}`);
  };
  const folds = Object.entries(FLAGS).flatMap(([flag, meaning]) => {
    const students = studentsWhere((student) => student.flags.includes(flag));
    const hasReasons = ["ungraded", "unreadable", "ambiguous"].includes(flag);
    const draw = () => (hasReasons ? firstFew(students, 30, withReason) : [studentLinks(students)]);
    return students.length ? [fold(students, `${flag}: ${meaning}`, draw)] : [];
  });
  find("#attention").append(...(folds.length ? folds : [make("p", {}, "Nobody.")]));
}

/** @param {(student: Student) => boolean} test */
function studentsWhere(test) {
  return CLASS.students.flatMap((student, index) => (test(student) ? [index] : []));
}

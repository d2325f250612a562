// Students by cases. Only one page of rows is in the document at a time.

/**
 * @typedef {object} Column
 * @property {Child} label
 * @property {Record<string, string>} attributes Those of its heading.
 * @property {(student: Student) => string | number} key What it is sorted by.
 * @property {(student: Student, index: number) => HTMLElement} cell
 */

const ROWS_ON_A_PAGE = 50;

/** By the letter that stands for each in the data, in the order in which they sort. */
const VERDICTS = new Map([
  ["f", { word: "fail", symbol: "✗" }],
  ["b", { word: "blocked", symbol: "b" }],
  ["s", { word: "slip", symbol: "~" }],
  ["a", { word: "advice", symbol: "i" }],
  ["k", { word: "skipped", symbol: "–" }],
  ["p", { word: "pass", symbol: "✓" }],
]);

const COLUMNS = [...studentColumns(), ...caseColumns()];
const view = { sortedBy: 0, isAscending: true, page: 0 };

/** @returns {Column[]} */
function studentColumns() {
  const attributes = { class: "text" };
  /** @type {(label: string, text: (student: Student) => string, key?: Column["key"]) => Column} */
  const plain = (label, text, key = text) => {
    return { label, attributes, key, cell: (student) => make("td", attributes, text(student)) };
  };
  /** @type {Column["cell"]} */
  const link = (student, index) =>
    make("th", { ...attributes, scope: "row", title: fullName(student) }, studentLink(index));
  return [
    { ...plain("Student", fullName), cell: link },
    ...(CLASS.students.some((it) => it.section) ? [plain("Section", (it) => it.section)] : []),
    plain(
      "Total",
      (it) => (it.total === null ? "" : marks(it.total)),
      (it) => it.total ?? -1,
    ),
    plain("Status", statusOf),
  ];
}

/** @returns {Column[]} */
function caseColumns() {
  const letters = [...VERDICTS.keys(), " "];
  const groups = [...new Set(CLASS.cases.map((it) => it.group))];
  return groups.flatMap((group) =>
    CLASS.cases
      .filter((it) => it.group === group)
      .map((it, place) => {
        const index = CLASS.cases.indexOf(it);
        const edge = place === 0 ? "starts-group" : "";
        return {
          label: make("span", {}, it.is_suspect && "⚠ ", it.name),
          attributes: { class: it.is_suspect ? `${edge} fail` : edge, title: it.name },
          key: (student) => letters.indexOf(student.verdicts[index] ?? " "),
          cell: (student) => {
            const verdict = VERDICTS.get(student.verdicts[index]);
            if (!verdict) return make("td", { class: edge });
            const { word, symbol } = verdict;
            return make(
              "td",
              { class: `${edge} ${word}`, title: `${it.name}: ${word}`, "aria-label": word },
              symbol,
            );
          },
        };
      }),
  );
}

/** @param {Student} student */
function statusOf(student) {
  return student.flags.join(", ") || "graded";
}

/** Without letter case or accents, so that "jose" finds "José". @param {string} text */
function searchable(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** The students that the search finds, in the chosen order. */
function studentsInView() {
  const words = searchable(/** @type {HTMLInputElement} */ (find("#search")).value).split(/\s+/);
  const found = studentsWhere((student) => {
    const text = searchable(`${fullName(student)} ${student.section}`);
    // Only the start of a status counts, or "ada" would find everyone who is "unreadable".
    const status = ` ${statusOf(student)}`;
    return words.every((word) => text.includes(word) || status.includes(` ${word}`));
  });
  const keys = CLASS.students.map(COLUMNS[view.sortedBy].key);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return found.sort((a, b) => {
    const [x, y] = view.isAscending ? [keys[a], keys[b]] : [keys[b], keys[a]];
    return typeof x === "number" ? x - Number(y) : compare(x, String(y));
  });
}

/** @param {number} page */
function showPage(page) {
  const students = studentsInView();
  const lastPage = Math.max(0, Math.ceil(students.length / ROWS_ON_A_PAGE) - 1);
  view.page = Math.min(Math.max(page, 0), lastPage);
  const first = view.page * ROWS_ON_A_PAGE;
  const shown = students.slice(first, first + ROWS_ON_A_PAGE);
  const row = (/** @type {number} */ index) =>
    make("tr", {}, ...COLUMNS.map(({ cell }) => cell(CLASS.students[index], index)));
  find("#grid tbody").replaceChildren(...shown.map(row));
  find(".scroller").scrollTop = 0;
  find("#showing").textContent = shown.length
    ? `${first + 1} to ${first + shown.length} of ${count(students.length, "student")}`
    : "No student matches.";
  // A button that was truly disabled would drop the focus.
  find("#previous").setAttribute("aria-disabled", String(view.page === 0));
  find("#next").setAttribute("aria-disabled", String(view.page === lastPage));
  document.querySelectorAll("#grid thead th").forEach((heading, column) => {
    if (column !== view.sortedBy) heading.removeAttribute("aria-sort");
    else heading.setAttribute("aria-sort", view.isAscending ? "ascending" : "descending");
  });
}

/** @param {number} column */
function sortBy(column) {
  view.isAscending = column !== view.sortedBy || !view.isAscending;
  view.sortedBy = column;
  showPage(0);
}

/**
 * Lets two keys move the focus among the `items` of `parent`.
 * @param {HTMLElement} parent @param {string} items @param {string} back @param {string} forward
 */
function moveWithKeys(parent, items, back, forward) {
  parent.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey || ![back, forward].includes(event.key)) return;
    event.preventDefault();
    const all = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(items)]);
    all[all.findIndex((item) => item === event.target) + (event.key === back ? -1 : 1)]?.focus();
  });
}

function drawGrid() {
  const headings = COLUMNS.map(({ label, attributes }, column) => {
    const sort = button(label, () => sortBy(column));
    // The arrow keys reach the cases, so that Tab need not pass through them all.
    if (typeof label !== "string") sort.tabIndex = -1;
    return make("th", { ...attributes, scope: "col" }, sort);
  });
  find("#grid thead").append(make("tr", {}, ...headings));
  for (const { word, symbol } of [...VERDICTS.values(), { word: "suspect", symbol: "⚠" }]) {
    find("#legend").append(make("span", {}, make("span", { class: word }, symbol), ` ${word}`));
  }
  find("#search").addEventListener("input", () => showPage(0));
  find("#previous").addEventListener("click", () => showPage(view.page - 1));
  find("#next").addEventListener("click", () => showPage(view.page + 1));
  moveWithKeys(find("#grid thead"), "button", "ArrowLeft", "ArrowRight");
  moveWithKeys(find("#grid tbody"), "a", "ArrowUp", "ArrowDown");
  showPage(0);
}

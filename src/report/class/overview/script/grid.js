// Students by cases. Only one page of rows is in the document at a time.

/**
 * @typedef {object} Column
 * @property {string} name What the address calls it.
 * @property {Child} label
 * @property {Record<string, string>} attributes Those of its heading.
 * @property {(index: number) => string | number} key What it is sorted by.
 * @property {(index: number) => HTMLElement} cell
 * @property {number} [column] Its place among the cases, if it is one.
 */

const ROWS_ON_A_PAGE = 50;
const COLLATOR = new Intl.Collator("en", { numeric: true });

/** By the letter that stands for each in the data, in the order in which they sort. */
const VERDICTS = new Map([
  ["f", { word: "fail", symbol: "✗" }],
  ["b", { word: "blocked", symbol: "b" }],
  ["s", { word: "slip", symbol: "~" }],
  ["a", { word: "advice", symbol: "i" }],
  ["k", { word: "skipped", symbol: "–" }],
  ["p", { word: "pass", symbol: "✓" }],
]);

/** @returns {Column[]} */
function allColumns() {
  const hasSections = marking.students.some((it) => it.section);
  const groups = [...new Set(survey.cases.map((it) => it.group))];
  const inGroups = groups.flatMap((group) => survey.cases.filter((it) => it.group === group));
  return [
    { ...textColumn("Student", nameOf), cell: nameCell },
    ...(hasSections ? [textColumn("Section", (it) => it.section)] : []),
    {
      ...textColumn("Total", (it) => (it.total === null ? "" : marks(it.total))),
      key: (index) => marking.students[index].total ?? -1,
    },
    textColumn("Status", statusOf),
    ...inGroups.map((it, place) => caseColumn(it, inGroups[place - 1]?.group !== it.group)),
  ];
}

/** @param {string} name @param {(student: Student) => string} text @returns {Column} */
function textColumn(name, text) {
  const attributes = { class: "text" };
  const key = (/** @type {number} */ index) => text(marking.students[index]);
  return { name, label: name, attributes, key, cell: (index) => make("td", attributes, key(index)) };
}

/** @param {number} index */
function nameCell(index) {
  const title = nameOf(marking.students[index]);
  return make("th", { class: "text", scope: "row", title }, studentLink(index));
}

/** @param {Case} shown @param {boolean} startsGroup @returns {Column} */
function caseColumn(shown, startsGroup) {
  const { name, is_suspect } = shown;
  const column = survey.cases.indexOf(shown);
  const letters = [...VERDICTS.keys(), " "];
  const edge = startsGroup ? "starts-group" : "";
  return {
    name,
    column,
    label: make("span", {}, is_suspect && "⚠ ", name),
    attributes: { class: is_suspect ? `${edge} fail` : edge, title: name },
    key: (index) => letters.indexOf(survey.verdicts[index][column] ?? " "),
    cell: (index) => {
      const verdict = VERDICTS.get(survey.verdicts[index][column]);
      if (!verdict) return make("td", { class: edge });
      const { word, symbol } = verdict;
      const labels = { title: `${name}: ${word}`, "aria-label": word, "data-case": name };
      return make("td", { class: `${edge} ${word}`, ...labels }, symbol);
    },
  };
}

/** @param {Student} student */
function statusOf(student) {
  return student.flags.join(", ") || "graded";
}

/** @param {number[]} students */
function sortedByName(students) {
  const names = marking.students.map(nameOf);
  return [...students].sort((a, b) => COLLATOR.compare(names[a], names[b]));
}

/** Those of the chosen list that the search finds, in the chosen order. */
function studentsInView() {
  const words = searchable(view.search).split(/\s+/);
  const found = sortedByName(chosenList().students).filter((index) => {
    const student = marking.students[index];
    const text = searchable(`${nameOf(student)} ${student.section}`);
    // Only the start of a status counts, or "ada" would find everyone who is "unreadable".
    const status = ` ${statusOf(student)}`;
    return words.every((word) => text.includes(word) || status.includes(` ${word}`));
  });
  const columns = allColumns();
  const { key } = columns.find((it) => it.name === view.sort) ?? columns[0];
  const keys = marking.students.map((_, index) => key(index));
  return found.sort((a, b) => {
    const [x, y] = view.order ? [keys[b], keys[a]] : [keys[a], keys[b]];
    return typeof x === "number" ? x - Number(y) : COLLATOR.compare(x, String(y));
  });
}

function drawGrid() {
  const columns = allColumns();
  const students = studentsInView();
  const pages = Math.max(1, Math.ceil(students.length / ROWS_ON_A_PAGE));
  const page = Math.min(Math.max(Math.floor(Number(view.page)) || 1, 1), pages);
  const first = (page - 1) * ROWS_ON_A_PAGE;
  const shown = students.slice(first, first + ROWS_ON_A_PAGE);
  const focusedId = document.activeElement?.closest("#grid tbody tr")?.getAttribute("data-id");
  redraw("#grid thead", surveyCount, () => drawHeadings(columns));
  find("#grid tbody").replaceChildren(...shown.map((index) => drawRow(index, columns)));
  if (focusedId) linkInGrid(focusedId)?.focus({ preventScroll: true });
  findAll("#grid thead tr:first-child th").forEach((heading, index) => {
    if (columns[index].name !== (view.sort || "Student")) heading.removeAttribute("aria-sort");
    else heading.setAttribute("aria-sort", view.order ? "descending" : "ascending");
  });
  find("#showing").textContent = shown.length
    ? `${first + 1} to ${first + shown.length} of ${count(students.length, "student")}`
    : "No student matches.";
  aimPager("#previous", page > 1 && page - 1);
  aimPager("#next", page < pages && page + 1);
  drawControls();
}

/** @param {number} index @param {Column[]} columns */
function drawRow(index, columns) {
  const cells = columns.map(({ cell }) => cell(index));
  return make("tr", { "data-id": marking.students[index].id }, ...cells);
}

/** @param {string} id */
function linkInGrid(id) {
  return findAll("#grid tbody tr").find((row) => row.dataset.id === id)?.querySelector("a");
}

/** @param {string} selector @param {number | false} page */
function aimPager(selector, page) {
  // A button that was truly disabled would drop the focus.
  find(selector).setAttribute("aria-disabled", String(!page));
  find(selector).onclick = () => {
    if (page) adjust({ page: page > 1 ? String(page) : "" });
    find(".scroller").scrollTop = 0;
  };
}

function drawControls() {
  const chosen = chosenList();
  const groups = allLists().map(([label, lists]) => {
    const useful = lists.filter((it) => it.students.length || it.name === chosen.name);
    return { label, options: useful.map((it) => [it.name, `${it.label} (${it.students.length})`]) };
  });
  if (!groups.some(({ options }) => options.some(([name]) => name === chosen.name))) {
    groups[0].options.push([chosen.name, chosen.label]);
  }
  redraw("#only", groups, () =>
    groups.map(({ label, options }) => {
      const drawn = options.map(([value, text]) => make("option", { value }, text));
      return drawn.length > 0 && make("optgroup", { label }, ...drawn);
    }),
  );
  /** @type {HTMLSelectElement} */ (find("#only")).value = view.only;
  /** @type {HTMLInputElement} */ (find("#search")).value = view.search;
}

/** A row that sorts, and a row that says how many failed each case. @param {Column[]} columns */
function drawHeadings(columns) {
  const headings = columns.map(({ name, label, attributes, column }) => {
    const sort = button(label, () => {
      const isReversed = name === (view.sort || "Student") && !view.order;
      adjust({ sort: name, order: isReversed ? "descending" : "", page: "" });
    });
    // The arrow keys reach the cases, so that Tab need not pass through them all.
    if (column !== undefined) sort.tabIndex = -1;
    return make("th", { ...attributes, scope: "col" }, sort);
  });
  const counts = columns.slice(1).map(({ column }) => make("td", {}, failedButton(column)));
  const label = make("th", { class: "text quiet", scope: "row" }, "How many failed");
  return [make("tr", {}, ...headings), make("tr", { class: "counts" }, label, ...counts)];
}

/** @param {number | undefined} column */
function failedButton(column) {
  if (column === undefined) return null;
  const { name, label, students } = caseList(column);
  if (!students.length) return make("span", { class: "quiet" }, "0");
  const narrow = button(String(students.length), () =>
    go({ only: view.only === name ? "" : name, page: "" }),
  );
  narrow.title = `${label}: ${count(students.length, "student")}`;
  narrow.tabIndex = -1;
  return narrow;
}

/**
 * Lets two keys move the focus among the `items` of `parent`.
 * @param {HTMLElement} parent @param {string} items @param {string} back @param {string} forward
 */
function moveWithKeys(parent, items, back, forward) {
  parent.addEventListener("keydown", (event) => {
    const isMove = [back, forward].includes(event.key) && !event.altKey && !event.metaKey;
    const all = isMove ? findAll(items, parent) : [];
    const place = all.findIndex((item) => item === event.target);
    if (place < 0) return;
    event.preventDefault();
    all[place + (event.key === back ? -1 : 1)]?.focus();
  });
}

function listenToGrid() {
  for (const { word, symbol } of [...VERDICTS.values(), { word: "suspect", symbol: "⚠" }]) {
    find("#legend").append(make("span", {}, make("span", { class: word }, symbol), ` ${word}`));
  }
  const search = /** @type {HTMLInputElement} */ (find("#search"));
  const only = /** @type {HTMLSelectElement} */ (find("#only"));
  search.addEventListener("input", () => adjust({ search: search.value, page: "" }));
  search.addEventListener("keydown", (event) => {
    if (["Enter", "ArrowDown"].includes(event.key)) findAll("#grid tbody a")[0]?.focus();
    if (event.key === "Enter") event.preventDefault();
  });
  only.addEventListener("change", () => adjust({ only: only.value, page: "" }));
  find("#grid tbody").addEventListener("click", ({ target }) => {
    const cell = target instanceof HTMLElement ? target.closest("td") : null;
    if (cell) go({ student: cell.closest("tr")?.dataset.id, case: cell.dataset.case ?? "" });
  });
  moveWithKeys(find("#grid thead"), "button", "ArrowLeft", "ArrowRight");
  moveWithKeys(find("#grid tbody"), "a", "ArrowUp", "ArrowDown");
}

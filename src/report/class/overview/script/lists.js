// The lists of students that the grid can be narrowed to, and that Next and Previous step through.

/** What each flag means, the most urgent first. */
const FLAGS = {
  ungraded: "the marking failed, and this is not a zero",
  unreadable: "a damaged archive, or no source",
  ambiguous: "it is not clear what to mark",
  unmatched: "not on the roster",
  flagged: "their notes give a reason to look",
  "no-submission": "nothing was handed in",
  incomplete: "a TA's mark or answer is missing",
  question: "marks wait for an answer in the queue",
  unconfirmed: "a TA's marks were given for other work",
  late: "handed in after the deadline",
  patched: "marked with a TA's patch",
  overridden: "a TA set the total",
};

/** @returns {[heading: string, lists: List[]][]} */
function allLists() {
  const unmarked = listWhere("unmarked", "Unmarked", (student) => student.is_unmarked);
  return [
    ["The class", [everyone(), unmarked, ...sectionLists()]],
    ["Needs attention", flagLists()],
    ["Rubric", marking.rubric.map(itemList)],
    ["Failures by cause", survey.failures.listed.map(failureList)],
    ["Queue", survey.queue.map(questionList)],
    ["Slips", survey.slips.listed.map(slipList)],
    ["Cases", survey.cases.map((_, column) => caseList(column))],
  ];
}

/** A list that has gone, as a cause does once it is decided, holds nobody. @returns {List} */
function chosenList() {
  const chosen = view.only ? allLists().flatMap(([, lists]) => lists) : [everyone()];
  const gone = { name: view.only, label: "A list that is now empty", students: [] };
  return chosen.find((list) => list.name === view.only) ?? gone;
}

/**
 * @param {string} name @param {string} label @param {(student: Student, index: number) => boolean} test
 * @returns {List}
 */
function listWhere(name, label, test) {
  const students = marking.students.flatMap((it, index) => (test(it, index) ? [index] : []));
  return { name, label, students };
}

function everyone() {
  return listWhere("", "Everyone", () => true);
}

function sectionLists() {
  const sections = [...new Set(marking.students.map((it) => it.section))].sort();
  return (sections.length > 1 ? sections : []).map((section) => {
    const label = section ? `Section ${section}` : "No section";
    return listWhere(`section:${section}`, label, (it) => it.section === section);
  });
}

function flagLists() {
  const lists = Object.entries(FLAGS).map(([flag, meaning]) =>
    listWhere(`flag:${flag}`, `${flag}: ${meaning}`, (it) => it.flags.includes(flag)),
  );
  return lists.filter((list) => list.students.length);
}

/** @param {Item} item */
function itemList({ key, name }) {
  return listWhere(`item:${key}`, name, (student) => student.items.includes(key));
}

/** @param {Failure} failure @returns {List} */
function failureList(failure) {
  const label = failure.is_extra ? `${failure.heading} (extra credit)` : failure.heading;
  const { students, own_cases } = failure;
  const alike = survey.failures.listed.filter((it) => it.heading === failure.heading);
  return { name: `cause:${numbered(label, alike.indexOf(failure))}`, label: maskedForAll(label, students), students, own_cases };
}

/** @param {Question} question @returns {List} */
function questionList(question) {
  const { heading, students, own_cases } = question;
  const alike = survey.queue.filter((it) => it.heading === heading);
  return { name: `queue:${numbered(heading, alike.indexOf(question))}`, label: maskedForAll(heading, students), students, own_cases };
}

/** Two lists may have one heading. @param {string} heading @param {number} earlier */
function numbered(heading, earlier) {
  return earlier ? `${heading} ${earlier + 1}` : heading;
}

/** @param {Survey["slips"]["listed"][0]} slip @returns {List} */
function slipList({ example: { summary }, students }) {
  return { name: `slip:${summary}`, label: maskedForAll(summary, students), students };
}

/** @param {number} column */
function caseList(column) {
  const { name } = survey.cases[column];
  const hasFailed = (/** @type {number} */ index) => survey.verdicts[index][column] === "f";
  return listWhere(`case:${name}`, `Failed ${name}`, (_, index) => hasFailed(index));
}

/** Without a `list`, Next goes on through the grid as it is. @param {number} index @param {List} [list] */
function studentLink(index, list) {
  const student = marking.students[index];
  const changes = { student: student.id, ...(list && { only: list.name, search: "", page: "" }) };
  const link = make("a", { href: addressWith(changes), "aria-haspopup": "dialog" }, nameOf(student));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  });
  return link;
}

/** @param {List} list */
function studentLinks(list) {
  const inOrder = sortedByName(list.students);
  const links = firstFew(inOrder, 30, (index) => studentLink(index, list), ", ");
  return make("p", {}, ...links, " · ", narrowButton("Show them in the grid", list));
}

/** @param {string} label @param {List} list */
function narrowButton(label, list) {
  return linkButton(label, () => {
    go({ only: list.name, search: "", page: "" });
    showSection("students");
  });
}

/** @param {string} id */
function showSection(id) {
  find(`#${id} h2`).focus({ preventScroll: true });
  find(`#${id}`).scrollIntoView();
}

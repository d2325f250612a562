// One student's source beside their marks and failures, over the rest of the page.

const PANEL = /** @type {HTMLDialogElement} */ (find("#panel"));
const CASES_NAMED = 8;

/** @type {OpenStudent | null} */
let openStudent = null;
/** Where the focus was before the panel opened. @type {Element | null} */
let panelOpener = null;

function showPanel() {
  if (!PANEL.open) {
    panelOpener = document.activeElement;
    find("#overview").inert = true;
    PANEL.show();
  }
  const isNew = openStudent?.id !== view.student;
  if (!openStudent || isNew) {
    const list = openStudent?.list ?? studentsInView().map((index) => marking.students[index].id);
    openStudent = { id: view.student, list, details: null, drawn: Promise.resolve() };
    openStudent.drawn = loadPanel(openStudent);
  } else if (openStudent.details) {
    drawDetails(openStudent, openStudent.details);
  }
  drawPanelHeader(openStudent);
  if (isNew || document.activeElement === document.body) focusPanel();
}

/** @param {OpenStudent} open */
async function loadPanel(open) {
  const body = find("#panel-body");
  // Until it is redrawn, it shows the student before, whose marks must not be changed by mistake.
  body.inert = true;
  for (const part of ["#code", "#form", "#faults"]) drawnFrom.delete(find(part));
  body.setAttribute("aria-busy", "true");
  open.details = await mode.load(open.id);
  if (open !== openStudent) return;
  drawDetails(open, open.details);
  body.inert = false;
  body.setAttribute("aria-busy", "false");
  for (const part of [find("#code"), find("#side"), body]) part.scrollTop = 0;
  showChosenCase(open.details);
}

/** Gives the id of the student who was open. */
function closePanel() {
  const id = openStudent?.id;
  openStudent = null;
  PANEL.close();
  find("#overview").inert = false;
  return id;
}

/** To what opened the panel, or else to the student's row. @param {string} id */
function returnFocus(id) {
  const isStillThere = panelOpener?.isConnected && panelOpener !== document.body;
  const target = isStillThere ? panelOpener : linkInGrid(id);
  if (target instanceof HTMLElement) target.focus({ preventScroll: !isStillThere && !view.only });
}

function focusPanel() {
  find("#panel-title").focus();
}

/** The focus rests in the header, where the browser finds nothing to scroll. @param {KeyboardEvent} event */
function scrollPanel(event) {
  const part = ["#panel-body", "#side", "#code"].map(find).find((it) => it.scrollHeight > it.clientHeight + 1);
  if (!part || !(event.target instanceof Element) || !event.target.closest("#panel header")) return;
  const [line, page, all] = [40, part.clientHeight * 0.9, part.scrollHeight];
  const space = event.target.matches("button") ? 0 : event.shiftKey ? -page : page;
  /** @type {Record<string, number | undefined>} */
  const distances = { ArrowDown: line, ArrowUp: -line, PageDown: page, PageUp: -page, End: all, Home: -all, " ": space };
  const distance = distances[event.key];
  if (!distance) return;
  event.preventDefault();
  part.scrollBy(0, distance);
}

/** @param {OpenStudent} open */
function drawPanelHeader({ id, list }) {
  const left = list.filter(isUnmarked()).length;
  const place = list.includes(id) ? `${list.indexOf(id) + 1} of ${list.length}` : "Not in this list";
  const within = [view.only && chosenList().label, view.search && `"${view.search}"`];
  redraw("#panel header", id, () => [
    make(
      "div",
      { class: "bar" },
      make("h2", { id: "panel-title", tabindex: "-1" }, nameFor(id)),
      make("b", { id: "total" }),
      make("span", { id: "place", class: "quiet", role: "status" }),
    ),
    make(
      "div",
      { class: "bar steps" },
      button("Previous", () => step(-1), "p"),
      button("Next", () => step(1), "n"),
      button("Next unmarked", openUnmarked, "u"),
      button(view.areNamesHidden ? "Show names" : "Hide names", toggleNames, "h"),
      button("Close", closeStudent, "Esc"),
    ),
  ]);
  const { total, is_unmarked } = marking.students[indexOf(id)];
  const sum = `${marks(total ?? 0)} of ${marks(survey.out_of)}${is_unmarked ? " so far" : ""}`;
  find("#total").textContent = total === null ? "No total" : sum;
  const parts = [...within, place, `${left} unmarked`];
  find("#place").textContent = parts.filter(Boolean).join(" · ");
}

/** @returns {(id: string) => boolean} */
function isUnmarked() {
  const ids = new Set(marking.students.filter((it) => it.is_unmarked).map((it) => it.id));
  return (id) => ids.has(id);
}

/** @param {number} by */
function step(by) {
  if (!openStudent) return;
  const { id, list } = openStudent;
  const next = list[list.indexOf(id) + by];
  if (next && indexOf(next) >= 0) adjust({ student: next });
  else find("#place").textContent = `That is the ${by > 0 ? "last" : "first"} in this list.`;
}

/** The search goes on from the open student, and wraps round. */
function openUnmarked() {
  const list = openStudent?.list ?? studentsInView().map((index) => marking.students[index].id);
  const place = list.indexOf(view.student);
  const next = [...list.slice(place + 1), ...list.slice(0, Math.max(place, 0))].find(isUnmarked());
  if (next) return (openStudent ? adjust : go)({ student: next });
  find(openStudent ? "#place" : "#showing").textContent = "Nobody else in this list is unmarked.";
  if (!openStudent) showSection("students");
}

/** @param {OpenStudent} open @param {Details} details */
function drawDetails(open, details) {
  const index = indexOf(open.id);
  const student = marking.students[index];
  const { files, problems, notes, warnings, sums } = details;
  const versions = files.map((file) => [file.name, file.version]);
  // To take the box from under a TA's fingers would turn the rest of their sentence into commands.
  const isCommenting = document.activeElement?.matches("#code textarea");
  if (!isCommenting) redraw("#code", [open.id, versions, problems], () => drawSources(open, details));
  redraw("#sums", [student, sums], () => [drawSums(student, details)]);
  redraw("#faults", [open.id, view.case, student.reason, problems, notes, warnings], () => [
    maskWithin(drawFaults(student, details), index),
  ]);
  mode.drawForm(open, details);
  mode.drawComments(open, details);
}

/** @param {Student} student @param {Details} details */
function drawSums(student, { sums }) {
  const section = student.section ? [["Section", student.section]] : [];
  const rows = [...section, ["Status", statusOf(student)], ...sums].map(([label, value]) =>
    make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, value)),
  );
  return make("table", { class: "sums" }, ...rows);
}

/** @param {Student} student @param {Details} details */
function drawFaults({ reason }, { notes, problems, other_cases, warnings }) {
  const wanted = chosenCase();
  const chosen = other_cases.find((account) => account.case === wanted);
  return make(
    "div",
    {},
    ...part("Not marked", reason ? [paragraph(reason)] : []),
    ...part("Notes", notes.map(paragraph)),
    ...part("What went wrong", problems.map((problem) => drawProblem(problem, chosen))),
    ...part("Compiler warnings", warnings ? [make("pre", {}, warnings)] : []),
  );
}

/** A heading and its content, or nothing. @param {string} heading @param {HTMLElement[]} content */
function part(heading, content) {
  return content.length ? [make("h3", {}, heading), ...content] : [];
}

/**
 * It shows the `chosen` case if that is one of its own, and otherwise says which it shows.
 * @param {Problem} problem @param {Account | undefined} chosen
 */
function drawProblem({ sort, heading, cases, stopped, cost, is_extra, example, slips, remarks }, chosen) {
  const account = chosen && cases.includes(chosen.case) ? chosen : example;
  const verdict = account?.verdict ?? (sort === "slips" ? "slip" : "fail");
  const price = is_extra ? ` ${marks(cost)} of extra credit not earned` : ` −${marks(cost)}`;
  const word = make("span", { class: `word ${verdict}` }, verdict);
  const others = cases.length > CASES_NAMED && ` and ${cases.length - CASES_NAMED} more`;
  const blocked = stopped.length > 0 && `. It also stopped ${count(stopped.length, "case")}.`;
  const wanted = chosenCase();
  const isOther = account && cases.includes(wanted) && account.case !== wanted;
  const whose = isOther ? `${wanted} failed in the same way. Shown here: ` : "Shown here: ";
  return make(
    "section",
    { class: "problem" },
    make("h4", {}, word, ` ${heading}`, make("span", { class: "quiet" }, cost > 0 && price)),
    quiet(cases.slice(0, CASES_NAMED).join(", "), others, blocked),
    account && cases.length > 1 && make("p", { class: "shown" }, whose, make("b", {}, account.case)),
    ...(account ? drawAccount(account) : []),
    ...remarks.map(drawRemark),
    ...firstFew(slips, 20, drawSlipAccount),
  );
}

/** The one whose cell was clicked, or that the list is about. */
function chosenCase() {
  if (view.case || !view.only) return view.case;
  if (view.only.startsWith("case:")) return view.only.slice("case:".length);
  const { students, own_cases } = chosenList();
  return own_cases?.[students.indexOf(indexOf(view.student))] ?? "";
}

/** @param {Details} details */
function showChosenCase({ problems }) {
  const wanted = chosenCase();
  const index = problems.findIndex(({ cases, stopped }) => [...cases, ...stopped].includes(wanted));
  if (index < 0) return;
  choose(findAll(".problem")[index]);
  choose(remarksOf(problems[index]).map((remark) => lineOf(remark)).find(Boolean));
}

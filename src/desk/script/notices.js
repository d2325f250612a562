// What the desk has to tell the TA: what was saved, and what was not.

const MOVED_AT_FIRST = 6;

/** Shows a notice in place of any with the same key. @param {string} key @param {string} kind @param {Child[]} content */
function notify(key, kind, ...content) {
  const role = kind.startsWith("alert") ? "alert" : "status";
  const notice = make("div", { class: `notice ${kind}`, role, "data-key": key }, ...content);
  const old = noticeFor(key);
  // One that says the same is kept, so that it is not read out again and keeps the focus.
  if (old?.textContent === notice.textContent && !kind.includes("unsaved")) return;
  if (old) old.replaceWith(notice);
  else find("#notices").prepend(notice);
}

/** @param {string} key */
function noticeFor(key) {
  return findAll("#notices > *").find((notice) => notice.dataset.key === key);
}

/** @param {string} key */
function dismiss(key) {
  noticeFor(key)?.remove();
}

/** @param {Field} field */
function describe(field) {
  switch (field.kind) {
    case "number":
      return `${field.column} for ${nameFor(field.student)}`;
    case "comment":
      return `the comment for ${nameFor(field.student)}`;
    case "confirmation":
      return `the confirmation for ${nameFor(field.student)}`;
    case "line_comment":
      return `the comment on line ${field.line.number} for ${nameFor(field.student)}`;
    case "given":
      return `${itemName(field.key)} for ${nameFor(field.student)}`;
    case "item_name":
      return `the words of item ${field.key}`;
    case "item_worth":
      return `the worth of ${itemName(field.key)}`;
    case "share":
      return "the decision";
  }
}

/** @param {string} key */
function itemName(key) {
  const item = marking.rubric.find((it) => it.key === key);
  return item ? `"${item.name}"` : `item ${key}`;
}

/** @param {Edit} edit */
function subjectOf({ field, context }) {
  return field.kind === "share" && context ? `the share for ${context}` : describe(field);
}

/** Such as `style for Ann, "3"`. @param {Edit} edit */
function summaryOf(edit) {
  const { field, to, context } = edit;
  const isGone = !to.trim();
  if (field.kind === "share") return `${context}: ${isGone ? "undecided" : keeps(to)}`;
  if (field.kind === "given" || field.kind === "confirmation") return `${describe(field)}${isGone ? ", taken back" : ""}`;
  return `${describe(field)}, ${isGone ? "cleared" : inQuotes(to.trim())}`;
}

/** @param {string} value */
function inQuotes(value) {
  return value ? `"${value}"` : "nothing";
}

/** @param {string} what @param {Moved[]} moved */
function announceSaved(what, moved) {
  const totals = moved.length ? `${count(moved.length, "total")} moved: ` : "No total moved.";
  notify(
    "saved",
    "done",
    make("p", {}, `${what}. ${totals}`, ...firstFew(moved, MOVED_AT_FIRST, drawMoved, ", ")),
    undoable.length > 0 && button("Undo", undo, "z"),
    button("Dismiss", () => dismiss("saved")),
  );
}

/** @param {Moved} moved */
function drawMoved({ id, from, to }) {
  const [before, after] = [from, to].map((total) => (total === null ? "none" : marks(total)));
  return make("span", { class: "moved" }, `${nameFor(id)} ${before} → ${after}`);
}

let wereNamesHidden = false;

function drawNotices() {
  if (view.areNamesHidden && !wereNamesHidden) dismiss("saved");
  wereNamesHidden = view.areNamesHidden;
  if (latestNews) drawTroubles(latestNews);
}

/** What is wrong with the folder, which stays until it is mended. @param {News} news */
function drawTroubles({ trouble, warnings, overwritten }) {
  if (!trouble) dismiss("trouble");
  else notify("trouble", "alert", paragraph(`The totals and reports are not up to date: ${trouble}`));
  if (!overwritten.length) dismiss("overwritten");
  else {
    const words = `A sheet has lost ${count(overwritten.length, "change")} made at the desk.`;
    notify("overwritten", "alert", make("p", {}, words), button("Review", reviewOverwritten));
  }
  redraw("#problems-with-sheets", [warnings, overwritten], () => [
    overwritten.length > 0 && drawOverwritten(overwritten),
    warnings.length > 0 && drawWarnings(warnings),
  ]);
}

function reviewOverwritten() {
  if (view.student) go({ student: "", case: "" });
  showSection("problems-with-sheets");
}

/** @param {Edit[]} edits */
function drawOverwritten(edits) {
  const rows = edits.map((edit) => {
    const now = edit.field.kind === "given" ? "the opposite" : inQuotes(edit.from);
    const words = `The desk saved ${summaryOf(edit)}. The sheet now has ${now}. `;
    return make("p", { class: "bar" }, words, ...restoreOrKeep([edit], ""));
  });
  return make(
    "div",
    {},
    make("h2", { tabindex: "-1" }, "Changed outside the desk"),
    quiet("A spreadsheet that was open may have saved its older copy. Until you choose, the sheet counts."),
    ...rows,
    edits.length > 1 && make("p", { class: "bar" }, ...restoreOrKeep(edits, " for all")),
  );
}

/** @param {Edit[]} edits @param {string} scope */
function restoreOrKeep(edits, scope) {
  const kept = edits.map((edit) => ({ ...edit, to: edit.from }));
  return [
    button(`Restore the desk's${scope}`, () => save(() => edits)),
    button(`Keep the sheet's${scope}`, () => save(() => kept)),
  ];
}

/** @param {string[]} warnings */
function drawWarnings(warnings) {
  const summary = make("summary", {}, `${count(warnings.length, "warning")} on the sheets and the gradebook`);
  return make("details", {}, summary, make("div", {}, ...warnings.map(paragraph)));
}

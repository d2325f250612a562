// What a TA gives one student: hand marks, items of the rubric, a comment, an override and days late.

const OVERRIDE = "override";
const DAYS_LATE = "days late";
const COMPLETE_NUMBER = /^\d*[.,]?\d+$/;

/** @param {OpenStudent} open */
function drawForm(open) {
  redraw("#form", survey.hand_marks, () => [
    drawConfirmation(open),
    ...part("Hand marks", drawHandMarks(open)),
    make("h3", {}, "Rubric ", make("span", { class: "quiet" }, "Press an item's key to give it.")),
    ...drawRubricFrame(),
    drawComment(open),
    drawExceptions(open),
    quiet(make("kbd", {}, "c"), " goes to the source, where ↑ and ↓ move and Enter starts a comment. Or click a line's number."),
  ]);
  drawRubricIn("#form", open.id);
}

/** @param {OpenStudent} open */
function drawConfirmation(open) {
  const why = make("span", {});
  const confirm = () =>
    save(() => {
      const needed = open.details?.confirmation;
      return needed ? [{ field: { kind: "confirmation", student: open.id }, from: needed.from, to: needed.to }] : [];
    });
  const notice = make("div", { class: "notice alert" }, why, button("These marks still hold", confirm));
  return follow(notice, () => {
    notice.hidden = !open.details?.confirmation;
    why.textContent = open.details?.confirmation?.why ?? "";
  });
}

/** @param {OpenStudent} open */
function drawHandMarks(open) {
  const rows = survey.hand_marks.map(({ name, most, description }, index) => {
    const box = numberBox(open, name);
    box.classList.add("hand-mark");
    const label = make("label", {}, `${name} `, box, ` of ${marks(most)} `, index === 0 && make("kbd", {}, "m"));
    return make("p", {}, label, description && make("span", { class: "quiet" }, ` ${description}`));
  });
  return rows.length ? [...rows, button("Full marks", () => giveFullMarks(open), "f")] : [];
}

/** @param {OpenStudent} open @param {string} column */
function numberOf(open, column) {
  return new Map(Object.entries(open.details?.numbers ?? {})).get(column) ?? "";
}

/** @param {OpenStudent} open @param {string} column */
function numberBox(open, column) {
  return bind(make("input", { class: "number-box", inputmode: "decimal", name: column, autocomplete: "off" }), {
    field: { kind: "number", student: open.id, column },
    current: () => numberOf(open, column),
    savesOnPause: COMPLETE_NUMBER,
  });
}

/** @param {OpenStudent} open @param {string} column @param {string} to @returns {Edit} */
function setting(open, column, to) {
  return { field: { kind: "number", student: open.id, column }, from: numberOf(open, column), to };
}

/** @param {OpenStudent} open */
function giveFullMarks(open) {
  const what = `full hand marks for ${nameFor(open.id)}`;
  save(() => survey.hand_marks.map(({ name, most }) => setting(open, name, marks(most))), { what });
}

/** @param {OpenStudent} open */
function drawComment(open) {
  const box = bind(make("textarea", { name: "comment" }), {
    field: { kind: "comment", student: open.id },
    current: () => open.details?.comment ?? "",
    savesOnPause: /\S/,
  });
  return make("label", {}, make("h3", {}, "Comment for the student ", make("span", { class: "quiet" }, "Esc leaves the box.")), box);
}

/** @param {OpenStudent} open */
function drawExceptions(open) {
  const excuse = button("Excuse lateness", () => save(() => [setting(open, DAYS_LATE, "0")]));
  follow(excuse, () => (excuse.hidden = !marking.students[indexOf(open.id)]?.flags.includes("late")));
  return make(
    "p",
    { class: "bar" },
    make("label", {}, "Override the total ", numberBox(open, OVERRIDE)),
    make("label", {}, "Days late ", numberBox(open, DAYS_LATE)),
    excuse,
  );
}

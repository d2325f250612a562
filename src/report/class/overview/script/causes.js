// What the class got wrong, the commonest first, and what the TAs have made of it.

const CAUSES_AT_FIRST = 10;

function drawCauses() {
  const queue = { listed: survey.queue, left_out: 0 };
  redraw("#queue > div", surveyCount, () => drawListing(queue, drawQuestion));
  redraw("#failures > div", surveyCount, () => drawListing(survey.failures, drawFailure));
  redraw("#slips > div", surveyCount, () => drawListing(survey.slips, drawSlip));
  redraw("#decided > div", marking.decided, () =>
    marking.decided.length ? marking.decided.map(mode.drawDecided) : [make("p", {}, "Nothing yet.")],
  );
  mode.drawRubric();
}

/**
 * @template T
 * @param {Listing<T>} listing @param {(item: T) => HTMLElement} draw
 */
function drawListing({ listed, left_out }, draw) {
  return [
    ...firstFew(listed, CAUSES_AT_FIRST, draw),
    !listed.length && make("p", {}, "None."),
    left_out > 0 && quiet(`Not listed: ${left_out} more, none of them commoner than these.`),
  ];
}

/** @param {Question} question */
function drawQuestion(question) {
  const list = questionList(question);
  const tag = question.is_wording && make("span", { class: "word slip" }, "question");
  return fold(list, make("span", {}, list.label, " ", tag), () => [
    studentLinks(list),
    question.is_wording && drawGains(question),
    mode.drawDecision(question),
    ...drawExample(question.example, list),
    drawOtherHabits(question),
  ]);
}

/** Whose totals would move. @param {Question} question */
function drawGains({ students, gains }) {
  const gainers = students.flatMap((student, at) => (gains[at] > 0 ? [{ student, gain: gains[at] }] : []));
  const drawGain = (/** @type {typeof gainers[0]} */ { student, gain }) =>
    make("span", {}, `${nameOf(marking.students[student])} +${marks(gain)}`);
  const others = students.length - gainers.length;
  return make(
    "p",
    { class: "gains" },
    `Accepting it moves ${count(gainers.length, "total")}`,
    gainers.length > 0 && ": ",
    ...firstFew(gainers, 10, drawGain, ", "),
    others > 0 ? `. For ${count(others, "student")}, other marks or answers come first.` : ".",
  );
}

/** @param {Question} question */
function drawOtherHabits({ other_habits, example }) {
  const habits = make("ul", {}, ...other_habits.map((habit) => make("li", {}, habit)));
  const heading = make("p", {}, "The same program also prints:");
  return other_habits.length > 0 && maskWithin(make("div", {}, heading, habits), example.student);
}

/** @param {Failure} failure */
function drawFailure(failure) {
  const list = failureList(failure);
  return fold(list, list.label, () => [
    studentLinks(list),
    quiet(`In ${count(failure.cases.length, "case")}: ${failure.cases.join(", ")}`),
    ...drawExample(failure.example, list),
  ]);
}

/** @param {Survey["slips"]["listed"][0]} slip */
function drawSlip(slip) {
  const list = slipList(slip);
  return fold(list, list.label, () => [
    studentLinks(list),
    maskWithin(drawPicture(slip.example.picture), slip.students[0]),
  ]);
}

/** @param {Example} example @param {List} list */
function drawExample(example, list) {
  return [
    make("p", {}, "For example, ", studentLink(example.student, list), ` in ${example.account.case}:`),
    maskWithin(make("div", {}, ...drawAccount(example.account)), example.student),
  ];
}

/** "keeps 80%". @param {string} share */
function keeps(share) {
  return `keeps ${Math.round(Number(share) * 100)}%`;
}

/** @param {Item} item */
function holdersOf(item) {
  const list = itemList(item);
  return narrowButton(count(list.students.length, "student"), list);
}

// Deciding once for everyone who has a wording or a cause of failure.

/** @param {Question} question */
function drawDecision(question) {
  const { field, heading, is_wording } = question;
  const place = survey.queue.indexOf(question);
  /** @param {string} to */
  const decide = async (to) => {
    await save(() => [{ field, from: "", to, context: heading }]);
    if (!is_wording || !openQuestion(place)) showSection("queue");
  };
  const choices = [
    button("Accept in full", () => decide("1"), is_wording ? "a" : ""),
    shareForm("50", "Give", decide),
    button("Reject", () => decide("0"), is_wording ? "r" : ""),
    is_wording && button("Skip", () => openQuestion(place + 1), "s"),
  ];
  return make("div", { class: "decision" }, make("div", { class: "bar" }, ...choices), quiet("The rest of each case is still judged."));
}

/** Opens it alone, or the first if there are no more. Gives whether there is any. @param {number} place */
function openQuestion(place) {
  const questions = survey.queue.filter((question) => question.is_wording).length;
  if (!questions) return false;
  const chosen = place < questions ? place : 0;
  if (chosen >= findAll("#queue details").length) find("#queue > div > button").click();
  const folds = /** @type {HTMLDetailsElement[]} */ (findAll("#queue details"));
  for (const fold of folds) fold.open = false;
  const [summary] = findAll("summary", folds[chosen]);
  summary.click();
  summary.focus({ preventScroll: true });
  summary.scrollIntoView();
  return true;
}

/** Gives whether the key answers the question that has the focus, or the only one that is open. @param {string} key */
function answerWithKey(key) {
  const open = findAll("#queue details[open]");
  const fold = open.length === 1 ? open[0] : open.find((other) => other.contains(document.activeElement));
  const choice = fold && findAll(".decision kbd", fold).find((label) => label.textContent === key);
  // A key that comes during a save was meant for a question that nobody has seen yet.
  if (!savesUnderWay) choice?.click();
  return Boolean(choice);
}

/** @param {Decided} decided */
function drawDecided({ field, heading, share }) {
  /** @param {string} to */
  const change = (to) => save(() => [{ field, from: share, to, context: heading }]);
  const percent = String(Math.round(Number(share) * 100));
  return make(
    "div",
    { class: "bar decided" },
    make("span", {}, `${heading}: ${keeps(share)}`),
    shareForm(percent, "Change to", change),
    button("Undo", () => change("")),
  );
}

/** @param {string} percent @param {string} label @param {(share: string) => unknown} decide */
function shareForm(percent, label, decide) {
  const limits = { type: "number", min: "0", max: "100", required: "" };
  const box = make("input", { ...limits, value: percent, class: "number-box", "aria-label": "Per cent of each case" });
  const form = make("form", {}, make("button", {}, label), " ", box, " %");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    decide(String(box.valueAsNumber / 100));
  });
  return form;
}

// Deciding once for everyone who has a wording or a cause of failure.

/** @param {Question} question */
function drawDecision({ field, heading, is_wording }) {
  /** @param {string} to */
  const decide = (to) => {
    save(() => [{ field, from: "", to, context: heading }]).then(() => showSection("queue"));
  };
  const effect = is_wording
    ? "The rest of each case is still judged."
    : "Each such case keeps that share, whatever followed the failure.";
  return make(
    "div",
    { class: "decision" },
    make("div", { class: "bar" }, button("Accept in full", () => decide("1")), shareForm("50", "Give", decide), button("Reject", () => decide("0"))),
    quiet(effect),
  );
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

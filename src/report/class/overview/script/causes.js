// What the class got wrong, the commonest first.

const CAUSES_AT_FIRST = 10;

function drawFailures() {
  drawListing("#failures", CLASS.failures, ({ heading, is_extra, students, cases, example }) =>
    fold(students, is_extra ? `${heading} (extra credit)` : heading, () => [
      studentLinks(students),
      quiet(`In ${count(cases.length, "case")}: ${cases.join(", ")}`),
      make("p", {}, "For example, ", studentLink(example.student), ` in ${example.case}:`),
      make("p", { class: "message" }, example.message),
      example.dialogue && drawDialogue(example.dialogue),
    ]),
  );
}

function drawSlips() {
  drawListing("#slips", CLASS.slips, ({ summary, students }) =>
    fold(students, summary, () => {
      const slip = detailsOf(students[0]).slips.find((it) => it.summary === summary);
      return [studentLinks(students), make("pre", {}, slip?.example ?? null)];
    }),
  );
}

/**
 * @template T
 * @param {string} section @param {Listing<T>} listing @param {(item: T) => HTMLElement} draw
 */
function drawListing(section, { listed, left_out }, draw) {
  find(section).append(...firstFew(listed, CAUSES_AT_FIRST, draw));
  if (!listed.length) find(section).append(make("p", {}, "None."));
  if (left_out)
    find(section).append(quiet(`Not listed: ${left_out} more, none of them commoner than these.`));
}

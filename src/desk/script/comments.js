// Comments on the lines of a student's source.

/** @param {OpenStudent} open @param {SourceLine} line */
function drawLineButton(open, line) {
  const number = button(String(line.number), () => openComment(open, line));
  number.title = "Comment on this line";
  // The arrow keys reach the other lines, so that Tab need not pass through them all.
  number.tabIndex = line.number === 1 ? 0 : -1;
  return number;
}

/** @param {SourceLine} line */
function keyOfLine({ file, number, version }) {
  return JSON.stringify([file, number, version]);
}

/** @param {SourceLine} line */
function boxFor(line) {
  return findAll(".remark textarea").find((box) => box.dataset.line === keyOfLine(line));
}

/** Every comment gets a box, and a box that is empty and not in use goes. @param {OpenStudent} open @param {Details} details */
function drawCommentBoxes(open, { line_comments }) {
  for (const comment of line_comments) if (!boxFor(comment.line)) addBox(open, comment);
  updateFollowers(find("#code"));
  for (const box of /** @type {HTMLTextAreaElement[]} */ (findAll(".remark textarea"))) {
    const isSaved = line_comments.some(({ line }) => keyOfLine(line) === box.dataset.line);
    if (!isSaved && !box.value && box !== document.activeElement) box.closest(".remark")?.remove();
  }
}

/** @param {OpenStudent} open @param {LineComment} comment */
function addBox(open, comment) {
  const { line, code } = comment;
  const box = make("textarea", {
    "data-line": keyOfLine(line),
    "aria-label": `Comment on line ${line.number}`,
    placeholder: "Esc leaves the box. An empty comment is removed.",
  });
  const isOwn = (/** @type {LineComment} */ it) => keyOfLine(it.line) === keyOfLine(line);
  bind(box, {
    field: { kind: "line_comment", student: open.id, line },
    current: () => open.details?.line_comments.find(isOwn)?.text ?? "",
    context: code,
    savesOnPause: /\S/,
  });
  // An empty box goes, which would move the line that is being clicked, so that waits a moment.
  box.addEventListener("blur", () => setTimeout(show, 300));
  placeComment(open, comment, box);
  return box;
}

/** @param {OpenStudent} open @param {SourceLine} line */
function openComment(open, line) {
  const pieces = open.details?.files.find((it) => it.name === line.file)?.lines[line.number - 1];
  const code = (pieces ?? []).map((piece) => piece.slice(1)).join("").trim();
  const known = boxFor(line) ?? boxFor({ ...line, version: "" });
  (known ?? addBox(open, { line, code, text: "", is_outdated: false })).focus();
}

/** Goes to the outlined line, or else the first one in sight. */
function focusSource() {
  const top = find("#code").getBoundingClientRect().top;
  const inSight = findAll(".line").filter((line) => line.getBoundingClientRect().top >= top);
  (inSight.find((line) => line.matches(".chosen")) ?? inSight[0])?.querySelector("button")?.focus();
}

// Draws the page, and listens for what concerns all of it.

/** Draws whatever the view asks for. */
function show() {
  /** @type {HTMLInputElement} */ (find("#hide-names")).checked = view.areNamesHidden;
  mode.drawNotices();
  if (view.student && indexOf(view.student) >= 0) return showPanel();
  const closed = closePanel();
  drawSummary();
  drawCauses();
  drawGrid();
  if (closed) returnFocus(closed);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (takesText(event.target)) return;
  if (PANEL.open) scrollPanel(event);
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = PANEL.open
    ? { Escape: closeStudent, n: () => step(1), p: () => step(-1), u: openUnmarked, h: toggleNames }
    : { "/": () => find("#search").focus(), u: openUnmarked, h: toggleNames };
  const action = actions[event.key];
  action?.();
  // A key that is held down would give an item and take it back, over and over.
  if (action || (!event.repeat && mode.press(event.key))) event.preventDefault();
}

/** The data has been taken. @param {Mode} chosen */
function start(chosen) {
  mode = chosen;
  listenToGrid();
  for (const link of findAll("[data-section]")) {
    link.addEventListener("click", () => showSection(link.dataset.section ?? ""));
  }
  find("#first-unmarked").addEventListener("click", openUnmarked);
  find("#hide-names").addEventListener("change", toggleNames);
  addEventListener("popstate", followAddress);
  addEventListener("keydown", onKey);
  followFirstAddress();
}

/** For report.html, which holds its own data and edits nothing. */
function startFromPage() {
  takeData(readBlock("survey"), readBlock("marking"));
  start({
    load: async (id) => readBlock(`student-${indexOf(id)}`),
    drawNotices: () => null,
    drawDecision: () => null,
    drawDecided: ({ heading, share }) => make("p", {}, `${heading}: ${keeps(share)}`),
    drawRubric: () => redraw("#rubric > div", null, listRubric),
    drawForm: (_, { comment }) =>
      redraw("#form", comment, () => part("From a TA", comment ? [paragraph(comment)] : [])),
    drawLineNumber: (_, { number }) => make("span", {}, String(number)),
    drawComments: listComments,
    press: () => false,
  });
}

/** @param {string} id */
function readBlock(id) {
  return JSON.parse(find(`#${id}`).textContent ?? "");
}

function listRubric() {
  const items = marking.rubric.map((it) => make("p", {}, `${it.name}, ${it.worth}: `, holdersOf(it)));
  return items.length ? items : [make("p", {}, "No items.")];
}

/** @param {OpenStudent} open @param {Details} details */
function listComments(open, { line_comments }) {
  for (const old of findAll(".remark")) old.remove();
  for (const comment of line_comments) placeComment(open, comment, comment.text);
}

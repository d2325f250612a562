// Draws the page, and listens for what concerns all of it.

/** A student's link also works in a new tab, or as a bookmark. */
function followAddress() {
  const student = CLASS.students.findIndex((it) => addressOf(it) === location.hash);
  if (student >= 0) openPanel(student, find("#search"));
}

drawMarks();
drawSuspects();
drawAttention();
drawFailures();
drawSlips();
drawGrid();
followAddress();

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && PANEL.open) {
    event.preventDefault();
    closePanel();
  } else if (event.key === "/" && !PANEL.open && event.target !== find("#search")) {
    event.preventDefault();
    find("#search").focus();
  }
});

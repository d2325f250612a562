// Turns the class's page into the desk.

/** It tries until the desk answers, since the page would otherwise wait for ever. @param {string} id @returns {Promise<Details>} */
async function loadStudent(id) {
  for (;;) {
    try {
      return await inTurn(() => ask({ ask: "student", id }));
    } catch (error) {
      reportUnreachable(error);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      if (openStudent?.id !== id) throw error;
    }
  }
}

async function startDesk() {
  await fetchNews();
  find("#rubric > div").append(...drawRubricFrame());
  moveWithKeys(find("#code"), ".line > button", "ArrowUp", "ArrowDown");
  addEventListener("click", ignoreDoubleClick, { capture: true });
  addEventListener("keydown", ignoreProse, { capture: true });
  addEventListener("keydown", holdWhileLoading, { capture: true });
  addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
  start({
    load: loadStudent,
    drawNotices,
    drawDecision,
    drawDecided,
    drawRubric: () => drawRubricIn("#rubric"),
    drawForm,
    drawLineNumber: drawLineButton,
    drawComments: drawCommentBoxes,
    press: pressAtDesk,
  });
  addEventListener("keydown", noticeProse);
  poll();
}

startDesk().catch(reportUnreachable);

// Turns the class's page into the desk.

/** Gives whether the key meant anything. @param {string} key */
function pressAtDesk(key) {
  const open = openStudent;
  if (key === "z") undo();
  else if (!open) return false;
  else if (key === "f") giveFullMarks(open);
  else if (key === "c") open.drawn.then(focusSource);
  else if (key === "m") typeHandMark(open);
  else if (typedAhead !== null) typeAhead(key);
  else if (marking.rubric.some((item) => item.key === key)) toggleItem(key, open.id);
  else return false;
  return true;
}

/**
 * The keys that follow `m` while the student is still being fetched. They are for the mark, and must
 * not give items of the rubric.
 * @type {string[] | null}
 */
let typedAhead = null;

/** @param {string} key */
function typeAhead(key) {
  if (/^[0-9.,]$|^Enter$/.test(key)) typedAhead?.push(key);
}

/** @param {OpenStudent} open */
async function typeHandMark(open) {
  const keys = (typedAhead = /** @type {string[]} */ ([]));
  await open.drawn;
  if (typedAhead === keys) typedAhead = null;
  const [mark] = survey.hand_marks;
  const typed = keys.filter((key) => key !== "Enter").join("");
  if (typed && keys.includes("Enter")) {
    return save(() => [setting(open, mark?.name ?? OVERRIDE, typed)]);
  }
  if (open !== openStudent) return;
  const box = /** @type {HTMLInputElement} */ (find(mark ? ".hand-mark" : `[name="${OVERRIDE}"]`));
  box.focus();
  if (typed) box.value = typed;
  else box.select();
}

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
  poll();
}

startDesk().catch(reportUnreachable);

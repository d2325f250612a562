// The desk's own keys. Those that are typed while a student is being fetched wait for that student, so
// that a digit which was meant for a mark never gives an item of the rubric.

/** @type {string[]} */
const heldKeys = [];
let isReplaying = false;

/** Gives whether the key meant anything. @param {string} key */
function pressAtDesk(key) {
  const open = openStudent;
  if (key === "z") undo();
  else if (!open) return key === "q" ? openQuestion(0) : answerWithKey(key);
  else if (key === "f") giveFullMarks(open);
  else if (key === "c") focusSource();
  else if (key === "m") focusBox(findAll(`.hand-mark, [name="${OVERRIDE}"]`)[0]);
  else if (marking.rubric.some((item) => item.key === key)) toggleItem(key, open.id);
  else return false;
  return true;
}

/** A second click would land on whatever the first has brought there, or take back what it gave. @param {MouseEvent} event */
function ignoreDoubleClick(event) {
  const isOnControl = event.target instanceof Element && event.target.closest("button, [type=checkbox]");
  if (event.detail < 2 || !isOnControl || isOnControl.closest("#panel header")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** What is typed next replaces what it holds. @param {HTMLElement | undefined} box */
function focusBox(box) {
  box?.focus();
  if (box instanceof HTMLInputElement) box.select();
}

/** @param {KeyboardEvent} event */
function holdWhileLoading(event) {
  const isWaiting = isReplaying || (openStudent && !openStudent.details);
  const isTyped = event.isTrusted && !event.ctrlKey && !event.metaKey && !event.altKey;
  const isOurs = /^(.|Enter|Tab|Escape|Backspace|ArrowUp|ArrowDown)$/u.test(event.key);
  if (!isWaiting || !isTyped || !isOurs || noticeFor("unreachable")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) heldKeys.push(event.key);
  if (!isReplaying) replayKeys();
}

async function replayKeys() {
  isReplaying = true;
  try {
    while (heldKeys.length) {
      await openStudent?.drawn;
      replay(heldKeys.shift() ?? "");
    }
  } finally {
    heldKeys.length = 0;
    isReplaying = false;
  }
}

/** A key that a script sends does nothing by itself, so what the browser would do is done here. @param {string} key */
function replay(key) {
  const target = /** @type {HTMLInputElement} */ (document.activeElement);
  const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
  if (!target.dispatchEvent(event)) return;
  if (key === "Tab") {
    const stops = findAll("#side :is(input, textarea, button):not([hidden], [hidden] *)");
    focusBox(stops[stops.indexOf(target) + 1]);
  } else if (key === "Enter" && !(target instanceof HTMLTextAreaElement)) {
    if (target.form) target.form.requestSubmit();
    else target.click();
  } else if (takesText(target) && !key.startsWith("Arrow") && key !== "Escape") {
    const [start, end] = [target.selectionStart ?? 0, target.selectionEnd ?? 0];
    const from = key === "Backspace" && start === end ? Math.max(start - 1, 0) : start;
    target.setRangeText({ Backspace: "", Enter: "\n" }[key] ?? key, from, end, "end");
    target.dispatchEvent(new Event("input"));
  }
}

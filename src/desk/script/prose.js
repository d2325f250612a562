// A sentence that is typed outside any box must not be taken for commands. Its first key that means
// nothing gives it away, and no key then counts until the typing stops.

const END_OF_PROSE_MILLISECONDS = 1500;

let proseTimer = 0;

/** For a key that nothing else has taken. @param {KeyboardEvent} event */
function noticeProse(event) {
  if (isTypedOnPage(event) && /^\S$/u.test(event.key) && !event.defaultPrevented && !event.repeat) {
    notify("prose", "done", paragraph("That key is no command, so keys are ignored until you pause. To write, go to a box."));
    waitForEndOfProse();
  }
}

/** @param {KeyboardEvent} event */
function ignoreProse(event) {
  if (!proseTimer || !isTypedOnPage(event) || !/^(.|Enter|Backspace)$/u.test(event.key)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  waitForEndOfProse();
}

function waitForEndOfProse() {
  clearTimeout(proseTimer);
  proseTimer = setTimeout(() => {
    proseTimer = 0;
    dismiss("prose");
  }, END_OF_PROSE_MILLISECONDS);
}

/** @param {KeyboardEvent} event */
function isTypedOnPage(event) {
  return !takesText(event.target) && !event.ctrlKey && !event.metaKey && !event.altKey;
}

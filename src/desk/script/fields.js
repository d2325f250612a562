// Boxes that save what is typed in them, and follow the sheets while nobody is typing.

const PAUSE_MILLISECONDS = 700;

/** How each element that shows a value brings itself up to date. @type {WeakMap<Element, () => void>} */
const followers = new WeakMap();
/** The boxes whose text has not been sent yet. @type {Set<HTMLElement>} */
const typedIn = new Set();

/** @template {HTMLElement} T @param {T} element @param {() => void} update */
function follow(element, update) {
  element.dataset.follows = "";
  followers.set(element, update);
  update();
  return element;
}

/** @param {ParentNode} part */
function updateFollowers(part) {
  for (const element of findAll("[data-follows]", part)) followers.get(element)?.();
}

/**
 * @typedef {object} Binding
 * @property {Field} field
 * @property {() => string} current What the sheets say.
 * @property {string} [context]
 * @property {RegExp} [savesOnPause] Text that is saved without waiting for Enter.
 */

/** @template {HTMLInputElement | HTMLTextAreaElement} T @param {T} box @param {Binding} binding */
function bind(box, { field, current, context, savesOnPause }) {
  /** What the sheets said when the box last agreed with them. A save replaces only this. */
  let seen = "";
  /** The text that needs no saving, since it came from the sheets or is on its way there. */
  let sent = "";
  let isSettled = true;
  let timer = 0;
  /** All that is saved between entering the box and leaving it is undone together. */
  let visit = Symbol();

  function commit() {
    clearTimeout(timer);
    typedIn.delete(box);
    const text = box.value;
    if (text === sent) return;
    sent = text;
    isSettled = false;
    /** @param {Edit[] | null} taken */
    function onSettled(taken) {
      if (taken) seen = taken[0].to;
      else if (box.value === text) box.value = sent = seen;
      isSettled = !taken || sent === text;
    }
    save(() => [{ field, from: seen, to: text, context }], { onSettled, visit });
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    typedIn.add(box);
    if (savesOnPause?.test(box.value)) timer = setTimeout(commit, PAUSE_MILLISECONDS);
  });
  box.addEventListener("focus", () => (visit = Symbol()));
  box.addEventListener("blur", commit);
  box.addEventListener("keydown", (event) => leaveOnKey(/** @type {KeyboardEvent} */ (event), box));
  return follow(box, () => {
    box.setAttribute("aria-invalid", String(!isSettled && Boolean(noticeFor(JSON.stringify(field)))));
    if (!isSettled || box.value !== sent) return;
    // A space that has just been typed is no part of the value, and must not vanish.
    if (current() !== seen || document.activeElement !== box || !box.value) {
      box.value = sent = seen = current();
    }
  });
}

/**
 * Enter and Esc both save, and hand the keys back to the page after the last hand mark. In a comment Enter
 * starts a new line, since the rest of the comment would otherwise be taken for commands.
 * @param {KeyboardEvent} event @param {HTMLElement} box
 */
function leaveOnKey(event, box) {
  const isDone = event.key === "Escape" || (event.key === "Enter" && (box instanceof HTMLInputElement || event.ctrlKey || event.metaKey));
  if (!isDone || event.isComposing) return;
  event.preventDefault();
  const line = box.closest(".remark")?.previousElementSibling?.querySelector("button");
  const marks = findAll(".hand-mark");
  const nextMark = event.key === "Enter" && marks.includes(box) && marks[marks.indexOf(box) + 1];
  if (line) line.focus();
  else if (nextMark) focusBox(nextMark);
  else if (PANEL.open) focusPanel();
  else box.blur();
}

function hasUnsavedWork() {
  return typedIn.size > 0 || savesUnderWay > 0 || findAll(".unsaved").length > 0;
}

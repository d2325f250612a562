// Talking to the desk. One request is made at a time, so that each sees what those before it did.

const POLL_MILLISECONDS = 1000;
const UNREACHABLE = "the desk does not answer. If it was stopped, start it again and use the new address.";

/** @type {News | null} */
let latestNews = null;
/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();
let savesUnderWay = 0;
/** What this tab has saved, the latest last. @type {{ edits: Edit[], what: string, visit?: symbol }[]} */
const undoable = [];

/** @template T @param {() => Promise<T>} work */
function inTurn(work) {
  const done = lastRequest.then(work);
  lastRequest = done.catch(() => {});
  return done;
}

/** A refusal is thrown, with its reason. @param {object} request */
async function ask(request) {
  const options = { method: "POST", body: JSON.stringify(request) };
  const response = await fetch(location.pathname, options).catch(() => null);
  if (!response) throw new Error(UNREACHABLE);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Gives whether there was any. */
async function fetchNews() {
  /** @type {News | null} */
  const news = await ask({ ask: "news", version: latestNews?.version ?? 0 });
  dismiss("unreachable");
  if (!news) return false;
  const open = openStudent;
  if (open?.details && news.marking.students.some((it) => it.id === open.id)) {
    open.details = await ask({ ask: "student", id: open.id });
  }
  latestNews = news;
  takeData(news.survey, news.marking);
  return true;
}

/** Draws whatever has changed, whoever changed it. */
async function catchUp() {
  try {
    if (await fetchNews()) show();
  } catch (error) {
    reportUnreachable(error);
  }
}

/** @param {unknown} error */
function reportUnreachable(error) {
  notify("unreachable", "alert", paragraph(`Nothing can be saved: ${reasonOf(error)}`));
}

/** @param {unknown} error */
function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

async function poll() {
  await inTurn(catchUp);
  setTimeout(poll, POLL_MILLISECONDS);
}

/**
 * @typedef {object} Saving
 * @property {(taken: Edit[] | null) => void} [onSettled] Told what was saved, or `null` if it was given up.
 * @property {string} [what] What to call several edits.
 * @property {boolean} [isUndo]
 * @property {symbol} [visit] Saves that share this are undone as one.
 * @property {boolean} [startsAfresh] After a conflict the edits are made anew, as a new item's must be with another key.
 */

/**
 * Saves all of the edits or none. What is not saved stays in a notice, until the TA settles it.
 * @param {() => Edit[]} makeEdits It is called when their turn comes.
 * @param {Saving} saving
 */
async function save(makeEdits, saving = {}) {
  savesUnderWay += 1;
  await inTurn(async () => {
    for (let isDue = true; isDue; ) {
      const edits = makeEdits();
      isDue = edits.length > 0 && (await send(edits, saving));
    }
  }).finally(() => (savesUnderWay -= 1));
}

/** Gives whether to start afresh. @param {Edit[]} edits @param {Saving} saving */
async function send(edits, saving) {
  const isDecision = edits.some(({ field }) => field.kind === "share");
  const what = saving.what ?? (edits.length > 1 ? count(edits.length, "change") : summaryOf(edits[0]));
  if (isDecision) notify("saved", "done", make("p", {}, "Marking the class again…"));
  /** @type {Saved | Error} */
  const saved = await ask({ ask: "save", edits }).catch((error) => error);
  if (isDecision) dismiss("saved");
  const isNews = await fetchNews().catch(reportUnreachable);
  if (saved instanceof Error) {
    const words = `Not saved: ${what}. The reason: ${saved.message}`;
    offerRetry(words, edits, saving, ["Try again", "Drop it"]);
  } else if (saved.outcome === "conflict") {
    if (saving.startsAfresh && isNews) return true;
    showConflict(edits, saved.theirs, saving);
  } else {
    dismiss(keyOf(edits));
    const isChange = saved.edits.some(({ from, to }) => from !== to);
    if (isChange && !saving.isUndo) rememberForUndo(saved.edits, what, saving.visit);
    saving.onSettled?.(saved.edits);
    // A save that only repeats the last must not hide what that moved.
    if (isChange || !noticeFor("saved")) announceSaved(`${saving.isUndo ? "Undid" : "Saved"}: ${what}`, saved.moved);
  }
  show();
  return false;
}

/** @param {Edit[]} edits @param {string} what @param {symbol} [visit] */
function rememberForUndo(edits, what, visit) {
  const earlier = visit && undoable.at(-1)?.visit === visit ? undoable.pop() : undefined;
  undoable.push({ edits: earlier ? [{ ...edits[0], from: earlier.edits[0].from }] : edits, what, visit });
}

/** @param {Edit[]} edits */
function keyOf(edits) {
  return JSON.stringify(edits[0].field);
}

/** @param {Edit[]} edits @param {(string | null)[]} theirs @param {Saving} saving */
function showConflict(edits, theirs, saving) {
  const sentences = edits.flatMap((edit, index) => {
    const other = theirs[index];
    if (other === null) return [];
    return `Meanwhile, someone else set ${subjectOf(edit)} to ${inQuotes(other)}. Yours, ${inQuotes(edit.to)}, is not saved.`;
  });
  const overTheirs = edits.map((edit, index) => ({ ...edit, from: theirs[index] ?? edit.from }));
  offerRetry(sentences.join("\n"), overTheirs, saving, ["Use mine", "Keep theirs"]);
}

/** @param {string} words @param {Edit[]} edits @param {Saving} saving @param {[string, string]} labels */
function offerRetry(words, edits, saving, [retry, drop]) {
  const key = keyOf(edits);
  const giveUp = () => {
    dismiss(key);
    saving.onSettled?.(null);
    show();
  };
  const again = button(retry, () => save(() => edits, { ...saving, startsAfresh: false }));
  notify(key, "alert unsaved", paragraph(words), again, button(drop, giveUp));
}

function undo() {
  const reverse = (/** @type {Edit} */ edit) => ({ ...edit, from: edit.to, to: edit.from });
  /** @type {Saving} */
  const saving = { isUndo: true };
  return save(() => {
    const last = undoable.pop();
    saving.what = last?.what;
    return last?.edits.map(reverse) ?? [];
  }, saving);
}

// What is being looked at. The address always says it, so a reload or a bookmark shows the same.

/** Each is left out of the address while it is empty. */
const PLAIN_VIEW = { student: "", case: "", only: "", search: "", sort: "", order: "", page: "" };

const view = { ...PLAIN_VIEW, areNamesHidden: false };

/** @param {Partial<typeof view>} changes */
function addressWith(changes) {
  const { areNamesHidden, ...parts } = { ...view, ...changes };
  if (areNamesHidden && parts.student) parts.student = String(numbers.get(parts.student));
  const all = Object.entries({ ...parts, names: areNamesHidden ? "hidden" : "" });
  const given = all.filter(([, value]) => value);
  return `#${given.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
}

/** Gives whether the address hides names. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of /** @type {(keyof PLAIN_VIEW)[]} */ (Object.keys(PLAIN_VIEW))) {
    view[name] = given.get(name) ?? "";
  }
  const areHidden = given.get("names") === "hidden";
  if (areHidden) {
    view.student = [...numbers].find(([, number]) => String(number) === view.student)?.[0] ?? "";
  }
  if (indexOf(view.student) < 0) view.student = "";
  return areHidden;
}

/** Changes the view in place, so that Back does not retrace it. @param {Partial<typeof view>} changes */
function adjust(changes) {
  Object.assign(view, changes);
  history.replaceState(history.state, "", addressWith({}));
  show();
}

/** Changes the view as a step that Back undoes. @param {Partial<typeof view>} changes */
function go(changes) {
  const isOverClass = !view.student && Boolean(changes.student);
  Object.assign(view, changes);
  history.pushState({ isOverClass }, "", addressWith({}));
  show();
}

function closeStudent() {
  if (!history.state?.isOverClass) return adjust({ student: "", case: "" });
  // Going back takes a moment, in which a second Esc must not go back again.
  history.replaceState({ isOverClass: false }, "");
  history.back();
}

/** A link straight to a student gets the class put behind it, for Back to return to. */
function followFirstAddress() {
  view.areNamesHidden = readAddress();
  if (!view.student || history.state) return adjust({});
  const { student, case: chosen } = view;
  adjust({ student: "", case: "" });
  go({ student, case: chosen });
}

/** Names stay hidden or shown, whatever they were when the address was made. */
function followAddress() {
  if (readAddress() && !history.state) view.areNamesHidden = true;
  adjust({});
}

function toggleNames() {
  adjust({ areNamesHidden: !view.areNamesHidden, search: "" });
}

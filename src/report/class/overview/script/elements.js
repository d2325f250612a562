// The page's data, and the pieces that its sections are built from.

/** @typedef {Node | string | false | null} Child A string becomes text, never markup. */

/** @type {Class} */
const CLASS = JSON.parse(find("#class").textContent ?? "");

/** @param {number} student @returns {Details} */
function detailsOf(student) {
  return JSON.parse(find(`#student-${student}`).textContent ?? "");
}

/** @param {string} selector */
function find(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** @param {string} tag @param {Record<string, string>} attributes @param {Child[]} children */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {Child} label @param {() => void} action */
function button(label, action) {
  const element = make("button", { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {Child[]} children */
function quiet(...children) {
  return make("p", { class: "quiet" }, ...children);
}

/** "1 case", "2 cases". @param {number} n @param {string} noun */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} value */
function marks(value) {
  return String(Number(value.toFixed(4)));
}

/** @param {Student} student */
function fullName({ id, name }) {
  return name && name !== id ? `${name} (${id})` : id;
}

/** @param {Student} student */
function addressOf(student) {
  return `#student=${encodeURIComponent(student.id)}`;
}

/** @param {number} student */
function studentLink(student) {
  const row = CLASS.students[student];
  const link = make("a", { href: addressOf(row), "aria-haspopup": "dialog" }, fullName(row));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openPanel(student, link);
  });
  return link;
}

/**
 * The first few of `items`, and a button that shows the rest.
 * @template T
 * @param {T[]} items @param {number} few @param {(item: T) => HTMLElement} draw
 * @param {string} separator
 */
function firstFew(items, few, draw, separator = "") {
  const drawAll = (/** @type {T[]} */ some) => some.flatMap((item) => [separator, draw(item)]);
  const shown = drawAll(items.slice(0, few)).slice(1);
  if (items.length <= few) return shown;
  const more = button(`Show ${items.length - few} more`, () => {
    const rest = drawAll(items.slice(few));
    const first = /** @type {HTMLElement} */ (rest[1]);
    more.replaceWith(...rest.slice(1));
    /** @type {HTMLElement} */ (first.querySelector("summary, a") ?? first).focus();
  });
  return [...shown, separator, more];
}

/** @param {number[]} students */
function studentLinks(students) {
  return make("p", {}, ...firstFew(students, 30, studentLink, ", "));
}

/**
 * A line that opens. What is inside is drawn only then.
 * @param {number[]} students @param {string} heading @param {() => Child[]} draw
 */
function fold(students, heading, draw) {
  const summary = make(
    "summary",
    {},
    make("b", {}, count(students.length, "student")),
    " ",
    heading,
  );
  const details = make("details", {}, summary);
  summary.addEventListener("click", () => details.append(make("div", {}, ...draw())), {
    once: true,
  });
  return details;
}

/** @param {Dialogue} dialogue */
function drawDialogue({ before, expected, actual, focus }) {
  /** @param {string[]} lines @param {(index: number) => string} style */
  const cell = (lines, style) => {
    const drawn = lines.map((line, index) => make("div", { class: style(index) }, line));
    return make("td", { class: "code" }, ...drawn, !lines.length && make("i", {}, "(nothing)"));
  };
  /** @param {string[]} lines @param {number | null} at */
  const side = (lines, at) => cell(lines, (index) => (index === at ? "differs" : ""));
  /** @param {HTMLElement[]} cells */
  const row = (...cells) => {
    if (cells.length === 1) cells[0].setAttribute("colspan", "2");
    return make("tr", {}, ...cells);
  };
  const heading = (/** @type {string} */ text) => make("th", {}, text);

  const table = make("table", { class: "dialogue" });
  if (before.length) {
    const lines = cell(
      before.map(([, line]) => line),
      (index) => (before[index][0] ? "typed" : ""),
    );
    table.append(row(heading("Leading up to it (> is typed)")), row(lines));
  }
  // A run that only ended badly has the same text on both sides.
  if (focus.every((at) => at === null) && expected.join("\n") === actual.join("\n")) {
    table.append(row(heading("Printed last")), row(side(actual, null)));
  } else {
    table.append(row(heading("Expected"), heading("Printed")));
    table.append(row(side(expected, focus[0]), side(actual, focus[1])));
  }
  return table;
}

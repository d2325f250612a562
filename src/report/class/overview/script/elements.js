// The page's data, and the pieces that its sections are built from.

/** @type {Survey} */
let survey;
/** @type {Marking} */
let marking;
/** @type {Mode} */
let mode;
/** How many surveys there have been. It stands for the survey in `redraw`. */
let surveyCount = 0;

/** What each part of the page was last drawn from. @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** @param {Survey | null} newSurvey @param {Marking} newMarking */
function takeData(newSurvey, newMarking) {
  marking = newMarking;
  if (!newSurvey) return;
  survey = newSurvey;
  surveyCount += 1;
  numberStudents();
}

/** @param {string} selector */
function find(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** @param {string} selector @param {ParentNode} parent */
function findAll(selector, parent = document) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {Child[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Draws a part again only if its `data` has changed, so that what is open or being typed there stays.
 * @param {string} selector @param {unknown} data @param {() => Child[]} draw
 */
function redraw(selector, data, draw) {
  const part = find(selector);
  const key = JSON.stringify([view.areNamesHidden, data]);
  if (drawnFrom.get(part) === key) return;
  drawnFrom.set(part, key);
  part.replaceChildren(...draw().flatMap((child) => (child ? [child] : [])));
}

/** @param {Child} label @param {() => unknown} action @param {string} key */
function button(label, action, key = "") {
  const element = make("button", { type: "button" }, label, key && " ", key && make("kbd", {}, key));
  element.addEventListener("click", action);
  return element;
}

/** A button that looks like a link. @param {Child} label @param {() => unknown} action */
function linkButton(label, action) {
  const element = button(label, action);
  element.className = "link";
  return element;
}

/** @param {Child[]} children */
function quiet(...children) {
  return make("p", { class: "quiet" }, ...children);
}

/** Text whose line breaks matter. @param {string} text */
function paragraph(text) {
  return make("p", { class: "message" }, text);
}

/** "1 case", "2 cases". @param {number} n @param {string} noun */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} value */
function marks(value) {
  return String(Number(value.toFixed(4)));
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

/**
 * A line that opens. What is inside is drawn only then.
 * @param {List} list @param {Child} heading @param {() => Child[]} draw
 */
function fold(list, heading, draw) {
  const size = make("b", {}, count(list.students.length, "student"));
  const summary = make("summary", {}, size, " ", heading);
  const details = make("details", {}, summary);
  summary.addEventListener("click", () => details.append(make("div", {}, ...draw())), {
    once: true,
  });
  return details;
}

/** Whether a key that is pressed there is text. @param {EventTarget | null} target */
function takesText(target) {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
}

// The rubric: its items, giving them, and changing them for everyone.

/** In the order in which new items get them. The other letters are commands. */
const ITEM_KEYS = [..."1234567890abdegijkloqrstvwxy"];

/** Without a student, there is nobody to give an item to. @param {string} part @param {string} [student] */
function drawRubricIn(part, student) {
  const keys = marking.rubric.map((item) => item.key).sort(COLLATOR.compare);
  redraw(`${part} .items`, [student, keys], () => keys.map((key) => drawItem(key, student)));
  updateFollowers(find(part));
}

function drawRubricFrame() {
  return [make("div", { class: "items" }), drawNewItem()];
}

/** @param {string} key */
function itemWith(key) {
  return marking.rubric.find((item) => item.key === key) ?? { key, name: "", worth: "" };
}

/** @param {string} key @param {string} [student] */
function drawItem(key, student) {
  const name = bind(make("input", { class: "name", "aria-label": `Words of item ${key}` }), {
    field: { kind: "item_name", key },
    current: () => itemWith(key).name,
  });
  const worth = make("input", { class: "number-box", "aria-label": `Worth of item ${key}` });
  worth.addEventListener("blur", () => keepSign(worth, itemWith(key).worth));
  bind(worth, { field: { kind: "item_worth", key }, current: () => itemWith(key).worth });
  const holders = make("span", { class: "holders" });
  follow(holders, () => {
    const link = student ? make("span", { class: "quiet" }, `× ${holderIds(key).length}`) : holdersOf(itemWith(key));
    if (holders.textContent !== link.textContent) holders.replaceChildren(link);
  });
  const label = make("label", {}, student ? drawTick(key, student) : null, make("kbd", {}, key));
  const remove = !student && button("Delete", () => save(() => deletionOf(key), { what: `${itemName(key)} deleted` }));
  return make("div", { class: "item" }, label, name, worth, holders, remove);
}

/** 1 typed over -0.5 or 0 means -1. Only over a bonus is it another. @param {HTMLInputElement} box @param {string} old */
function keepSign(box, old) {
  if (!old.startsWith("+") && box.value !== old && /^\s*[0-9.,]/.test(box.value)) box.value = `-${box.value.trim()}`;
}

/** @param {string} key @param {string} student */
function drawTick(key, student) {
  const tick = make("input", { type: "checkbox", "aria-label": `Give item ${key}` });
  tick.addEventListener("change", () => toggleItem(key, student));
  return follow(tick, () => (tick.checked = hasItem(key, student)));
}

/** @param {string} key @param {string} student */
function hasItem(key, student) {
  return Boolean(marking.students[indexOf(student)]?.items.includes(key));
}

/** @param {string} key */
function holderIds(key) {
  return marking.students.filter((it) => it.items.includes(key)).map((it) => it.id);
}

/** @param {string} key @param {string} student @param {boolean} isGiven @returns {Edit} */
function giving(key, student, isGiven) {
  const [from, to] = isGiven ? ["", "given"] : ["given", ""];
  return { field: { kind: "given", student, key }, from, to };
}

/** @param {string} key @param {string} student */
function toggleItem(key, student) {
  save(() => [giving(key, student, !hasItem(key, student))]);
}

/** @param {string} key @returns {Edit[]} */
function deletionOf(key) {
  const { name, worth } = itemWith(key);
  return [
    ...holderIds(key).map((student) => giving(key, student, false)),
    { field: { kind: "item_worth", key }, from: worth, to: "" },
    { field: { kind: "item_name", key }, from: name, to: "" },
  ];
}

function drawNewItem() {
  const name = make("input", { class: "name", placeholder: "A new item, such as magic numbers", required: "" });
  const worth = make("input", { class: "number-box", placeholder: "-0.5", required: "" });
  name.setAttribute("aria-label", "Words of a new item");
  worth.setAttribute("aria-label", "Worth of a new item");
  worth.addEventListener("input", () => {
    const isClear = /^\s*([-+−–]|0*[.,]?0*\s*$)/.test(worth.value);
    worth.setCustomValidity(isClear ? "" : "Write -0.5 to take marks away, or +0.5 to add them.");
  });
  const form = make("form", { class: "item new-item" }, name, worth, make("button", {}, "Add"));
  form.addEventListener("keydown", ({ key }) => key === "Escape" && PANEL.open && focusPanel());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = [name.value, worth.value];
    save(() => newItem(typed[0], typed[1]), { what: `the new item "${typed[0]}", ${typed[1]}`, startsAfresh: true });
    form.reset();
    if (PANEL.open) focusPanel();
  });
  return form;
}

/** @param {string} name @param {string} worth @returns {Edit[]} */
function newItem(name, worth) {
  const taken = marking.rubric.map((item) => item.key);
  let key = ITEM_KEYS.find((it) => !taken.includes(it)) ?? "";
  for (let number = 10; !key; number++) if (!taken.includes(String(number))) key = String(number);
  return [
    { field: { kind: "item_name", key }, from: "", to: name },
    { field: { kind: "item_worth", key }, from: "", to: worth },
  ];
}

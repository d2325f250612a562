// Added to a copy of a page by browser.rs. It uses the page as a reader would, and replaces it with
// what it saw.

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @param {string} selector */
function texts(selector) {
  return all(selector).map((element) => element.textContent);
}

/** @param {string} selector @param {string} text */
function click(selector, text) {
  const element = all(selector).find((it) => it.textContent?.includes(text));
  if (!element) throw new Error(`No ${selector} says ${text}.`);
  element.focus();
  element.click();
}

/** Gives the text of whatever has the focus afterwards, or else its id. @param {string} key */
function press(key) {
  document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return focused();
}

function focused() {
  return document.activeElement?.textContent || document.activeElement?.id;
}

/** Gives the students that it finds. @param {string} text */
function search(text) {
  const box = /** @type {HTMLInputElement} */ (all("#search")[0]);
  box.value = text;
  box.dispatchEvent(new Event("input"));
  return texts("#grid tbody a");
}

/** @param {() => unknown} steps */
function report(steps) {
  let seen;
  try {
    seen = steps();
  } catch (error) {
    seen = String(error);
  }
  // In hexadecimal, it comes through the dump of the document unchanged.
  const bytes = [...new TextEncoder().encode(JSON.stringify(seen))];
  document.body.textContent = `SEEN ${bytes.map((byte) => byte.toString(16)).join(" ")} END`;
}

// What chromium.rs adds to every page, to look at it as a reader would.

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** A box's text is what has been typed in it. @param {string} selector */
function texts(selector) {
  return all(selector).map((it) =>
    it instanceof HTMLInputElement || it instanceof HTMLTextAreaElement ? it.value : it.textContent,
  );
}

/** Where to click the first that has this text, if it can be clicked. @param {string} selector @param {string} text */
function middleOf(selector, text) {
  const element = all(selector).find((it) => it.textContent?.includes(text));
  if (!element) return null;
  element.scrollIntoView({ block: "center" });
  const box = element.getClientRects()[0];
  const [x, y] = box ? [box.x + Math.min(box.width / 2, 30), box.y + box.height / 2] : [0, 0];
  return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}

/** From 0 for black to 1 for white. @param {Element} element @param {"color" | "backgroundColor"} property */
function lightness(element, property) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  canvas.fillStyle = getComputedStyle(element)[property];
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

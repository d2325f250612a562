// A student's source, with each remark and each comment under its line.

/** By the letter that starts a piece of a line. @type {Record<string, string>} */
const COLOURS = { c: "comment", k: "keyword", l: "literal", n: "number", t: "type" };

/** @param {OpenStudent} open @param {Details} details */
function drawSources(open, { files, problems, other_files, other_file_count }) {
  const rest = other_file_count - other_files.length;
  const drawn = make(
    "div",
    {},
    make("div", { id: "loose-comments" }),
    ...files.flatMap((file) => drawSource(open, file)),
    !files.length && quiet("There is no source to show."),
    other_file_count > 0 && quiet(`Not shown: ${other_files.join(", ")}`, rest > 0 && ` and ${rest} more`),
  );
  problems.forEach((problem, index) => {
    for (const remark of remarksOf(problem)) {
      const line = lineOf(remark, drawn);
      line?.classList.add("blamed");
      line?.after(drawRemarkInSource(remark, problem, index));
    }
  });
  return [maskWithin(drawn, indexOf(open.id))];
}

/** @param {OpenStudent} open @param {Source} source */
function drawSource(open, { name, version, lines, lines_left_out }) {
  const listing = make("div", { class: "source code", "data-file": name });
  lines.forEach((pieces, index) => {
    const number = index + 1;
    const code = make("code", {}, ...pieces.map(drawPiece));
    const margin = mode.drawLineNumber(open, { file: name, number, version });
    listing.append(make("div", { class: "line", "data-number": String(number) }, margin, code));
  });
  const cut = lines_left_out > 0 && quiet(`Not shown: the last ${count(lines_left_out, "line")}.`);
  return [make("h4", {}, name), listing, cut];
}

/** @param {string} piece */
function drawPiece(piece) {
  const colour = COLOURS[piece[0]];
  return colour ? make("span", { class: colour }, piece.slice(1)) : piece.slice(1);
}

/** @param {Remark} remark @param {Problem} problem @param {number} index */
function drawRemarkInSource({ message }, { heading }, index) {
  const toProblem = linkButton(heading, () => choose(findAll(".problem")[index]));
  return make("p", { class: "finding" }, toProblem, `: ${message}`);
}

/** @param {string | null} file @param {number} number @param {ParentNode} parent */
function lineAt(file, number, parent = document) {
  const listing = findAll(".source", parent).find((it) => it.dataset.file === file);
  return listing && findAll(`.line[data-number="${number}"]`, listing).at(0);
}

/** @param {Remark} remark @param {ParentNode} parent */
function lineOf({ place }, parent = document) {
  const file = place && openStudent?.details?.meant[place[0]];
  return file ? lineAt(file, place[1], parent) : undefined;
}

/** Scrolls to a line or a problem, and outlines it. @param {HTMLElement | undefined} element */
function choose(element) {
  if (!element) return;
  for (const other of findAll(`.chosen.${element.classList[0]}`)) other.classList.remove("chosen");
  element.classList.add("chosen");
  element.scrollIntoView({ block: element.matches(".line") ? "center" : "start" });
}

/**
 * Puts a comment under its line. One whose line is not here goes above the source, with the code that
 * it was about.
 * @param {OpenStudent} open @param {LineComment} comment @param {Child} content
 */
function placeComment(open, { line, code, is_outdated }, content) {
  const box = make("div", { class: "remark" }, content);
  const own = is_outdated ? undefined : lineAt(line.file, line.number);
  if (own) {
    own.after(box);
    return box;
  }
  const why = is_outdated ? ". The file has been handed in again or changed since this was written." : "";
  const place = make("b", {}, `${line.file}, line ${line.number}${why}`);
  const preface = make("div", {}, place, code && make("pre", {}, code));
  box.prepend(maskWithin(preface, indexOf(open.id)));
  find("#loose-comments").append(box);
  return box;
}

// Drawing what the Rust has said of a problem: its message, its dialogue and its remarks.

/** @param {Account} account */
function drawAccount({ message, errors, picture, remarks }) {
  return [
    message && paragraph(message),
    errors.length > 0 && make("pre", {}, errors.join("\n")),
    picture.length > 0 && drawPicture(picture),
    ...firstFew(remarks, 6, drawRemark),
  ];
}

/** @param {SlipAccount} slip */
function drawSlipAccount({ summary, picture, remarks }) {
  return make("div", {}, paragraph(summary), drawPicture(picture), ...remarks.map(drawRemark));
}

/** @param {Line[]} lines */
function drawPicture(lines) {
  const rows = lines.map(({ role, label, pieces: [before, part, after], is_focus }) => {
    const text = make("td", { class: is_focus ? "code differs" : "code" }, before);
    text.append(is_focus ? make("mark", {}, part) : part, after);
    return make("tr", { class: role }, make("th", { scope: "row" }, role === "yours" ? "printed" : label), text);
  });
  return make("table", { class: "picture" }, ...rows);
}

/** One whose line is on the page leads to it. @param {Remark} remark */
function drawRemark(remark) {
  const { label, place, message } = remark;
  const name = place?.join(":");
  const where = name ? [lineOf(remark) ? linkButton(name, () => choose(lineOf(remark))) : name, ": "] : [];
  return make("p", { class: "finding" }, label && make("b", {}, `${label}: `), ...where, message);
}

/** @param {Problem} problem */
function remarksOf({ example, remarks, slips }) {
  return [...(example?.remarks ?? []), ...remarks, ...slips.flatMap((slip) => slip.remarks)];
}

// One student's marks, dialogues and source, over the rest of the page.

const PANEL = /** @type {HTMLDialogElement} */ (find("#panel"));

/** Where the focus goes back to. @type {HTMLElement | null} */
let panelOpener = null;

/** @param {number} index @param {HTMLElement} from */
function openPanel(index, from) {
  const [student, details] = [CLASS.students[index], detailsOf(index)];
  const title = make("h2", { id: "panel-title", tabindex: "-1" }, fullName(student));
  const sums = [
    ...(student.section ? [["Section", student.section]] : []),
    ["Status", statusOf(student)],
    ...details.sums,
  ].map(([label, value]) =>
    make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, value)),
  );
  const paragraph = (/** @type {string} */ text) => make("p", { class: "message" }, text);
  PANEL.replaceChildren(
    make("header", {}, title, button("Close (Esc)", closePanel)),
    make("table", { class: "sums" }, ...sums),
    ...part("Not marked", student.reason ? [paragraph(student.reason)] : []),
    ...part("From a TA", details.comments.map(paragraph)),
    ...part("Notes", details.notes.map(paragraph)),
    ...part("What went wrong", details.problems.map(drawProblem)),
    ...part(
      "Slips",
      details.slips.flatMap((it) => [paragraph(it.summary), make("pre", {}, it.example)]),
    ),
    ...part(
      "Compiler warnings",
      details.warnings.length ? [make("pre", {}, details.warnings.join("\n"))] : [],
    ),
    ...part("Source", drawSources(details)),
  );
  panelOpener = from;
  if (!PANEL.open) PANEL.showModal();
  PANEL.scrollTop = 0;
  title.focus();
}

function closePanel() {
  PANEL.close();
  panelOpener?.focus();
}

/** A heading and its content, or nothing. @param {string} heading @param {HTMLElement[]} content */
function part(heading, content) {
  return content.length ? [make("h3", {}, heading), ...content] : [];
}

/** @param {Problem} problem */
function drawProblem({ verdict, heading, cases, lost, is_extra, message, hint, dialogue }) {
  const cost =
    lost > 0 && (is_extra ? ` ${marks(lost)} of extra credit not earned` : ` −${marks(lost)}`);
  const word = make("span", { class: `word ${verdict}` }, verdict);
  const others = cases.length > 8 ? ` and ${cases.length - 8} more` : "";
  return make(
    "section",
    {},
    make("h4", {}, word, ` ${heading}`, make("span", { class: "quiet" }, cost)),
    quiet(cases.slice(0, 8).join(", "), others),
    make("p", { class: "message" }, message),
    dialogue && drawDialogue(dialogue),
    hint && quiet(`Hint: ${hint}`),
  );
}

/** @param {Details} details */
function drawSources({ files, findings, other_files, other_file_count }) {
  const isShown = (/** @type {Finding} */ { file, place }) =>
    files.some(({ name, lines }) => name === file && place && lines[place[1] - 1] !== undefined);
  const apart = findings.filter((finding) => !isShown(finding));
  const drawn = files.flatMap((file) =>
    drawSource(
      file,
      findings.filter((it) => it.file === file.name),
    ),
  );
  if (apart.length) {
    drawn.unshift(
      make("h4", {}, "Findings with no line here"),
      ...apart.map((it) => drawFinding(it, true)),
    );
  }
  if (other_file_count) {
    const rest = other_file_count - other_files.length;
    drawn.push(quiet(`Not shown: ${other_files.join(", ")}`, rest > 0 && ` and ${rest} more`));
  }
  return drawn;
}

/** @param {Source} source @param {Finding[]} findings */
function drawSource({ name, lines, lines_left_out }, findings) {
  const table = make("table", { class: "source code" });
  lines.forEach((line, index) => {
    const here = findings
      .filter(({ place }) => place?.[1] === index + 1)
      .map((it) => drawFinding(it, false));
    table.append(
      make(
        "tr",
        {},
        make("th", { scope: "row" }, String(index + 1)),
        make("td", {}, line, ...here),
      ),
    );
  });
  const tally = make(
    "span",
    { class: "quiet" },
    findings.length > 0 && ` ${count(findings.length, "finding")}`,
  );
  const cut = lines_left_out
    ? [quiet(`Not shown: the last ${count(lines_left_out, "line")}.`)]
    : [];
  return [make("h4", {}, name, tally), table, ...cut];
}

/** @param {Finding} finding @param {boolean} withPlace */
function drawFinding({ label, message, place }, withPlace) {
  const where = withPlace && place && `${place.join(":")}: `;
  return make("p", { class: "finding" }, make("b", {}, `${label}: `), where, message);
}

// What students are called, which is a number while names are hidden.

/** Each id's number. @type {Map<string, number>} */
let numbers = new Map();

/** The order is unlike the roster's, and the same in every tab. */
function numberStudents() {
  const ids = marking.students.map(({ id }) => ({ id, hash: scramble(id) }));
  numbers = new Map(ids.sort((a, b) => a.hash - b.hash).map(({ id }, place) => [id, place + 1]));
}

/** @param {string} text */
function scramble(text) {
  let hash = 0x811c9dc5;
  for (const character of `${text}..`) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ character.charCodeAt(0), 0x2c1b3c6d);
  }
  return hash;
}

/** It is -1 for someone who has left the class. @param {string} id */
function indexOf(id) {
  return marking.students.findIndex((student) => student.id === id);
}

/** @param {Student} student */
function nameOf(student) {
  return view.areNamesHidden ? `Student ${numbers.get(student.id)}` : student.label;
}

/** @param {string} id */
function nameFor(id) {
  const student = marking.students[indexOf(id)];
  return student ? nameOf(student) : id;
}

const ADDRESS = /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
/** Such as 20417733, z5123456 or 21-946-331. */
const STUDENT_NUMBER = /(?<![\p{L}\p{N}.])\p{L}{0,3}\d(?:[-/ ]?\d){4,}\p{L}?(?![\p{L}\p{N}])/gu;

/** `text` without the student's name, their id and any e-mail address, if names are hidden. @param {string} text @param {number} student */
function masked(text, student) {
  if (!view.areNamesHidden) return text;
  const own = new Set(wordsIn(marking.students[student].label));
  // A name of two letters is told from a word by its capital.
  const isOwn = (/** @type {string} */ word) => own.has(searchable(word)) && /^\p{Lu}.|.../u.test(word);
  return text.replace(ADDRESS, "•••").replace(/[\p{L}\p{M}\p{N}]+/gu, (word) =>
    isOwn(word) || word.split(/(?=\p{Lu})|(?<=\D)(?=\d)/u).some(isOwn) ? "•••" : word,
  );
}

/** A heading that few students share may quote one of them. @param {string} heading @param {number[]} students */
function maskedForAll(heading, students) {
  return students.slice(0, 3).reduce((text, student) => masked(text, student), heading);
}

/** Code is left whole but for its comments and strings, since Max may well have a `max`. @param {HTMLElement} part @param {number} student */
function maskWithin(part, student) {
  if (!view.areNamesHidden) return part;
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const isCode = text.parentElement?.matches(".line > *, .keyword, .type, .number");
    if (isCode) continue;
    // In a dialogue, a long number is far more likely to be an answer.
    const mayHoldNumber = text.parentElement?.matches(".comment, .literal");
    const words = masked(text.nodeValue ?? "", student);
    text.nodeValue = mayHoldNumber ? words.replace(STUDENT_NUMBER, "•••") : words;
  }
  return part;
}

/** @param {string} text */
function wordsIn(text) {
  return searchable(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The letters whose strokes and ligatures Unicode does not count as accents. @type {Record<string, string>} */
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th", "’": "'" };

/** Without letter case or accents, so that "jose" finds "José" and "lukasz" Łukasz. @param {string} text */
function searchable(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

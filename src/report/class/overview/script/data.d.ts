// The page's data, as the Rust beside this folder writes it. A student is named by an index into
// `Marking.students`.

interface Survey {
  out_of: number;
  hand_marks: { name: string; most: number; description: string | null }[];
  cases: Case[];
  verdicts: string[];
  failures: Listing<Failure>;
  slips: Listing<{ students: number[]; example: SlipAccount }>;
  queue: Question[];
}

interface Marking {
  students: Student[];
  rubric: Item[];
  decided: Decided[];
}

interface Listing<T> {
  listed: T[];
  left_out: number;
}

interface Case {
  name: string;
  group: string;
  ran: number;
  failed: number;
  is_suspect: boolean;
}

interface Student {
  id: string;
  label: string;
  section: string;
  total: number | null;
  is_assessed: boolean;
  is_unmarked: boolean;
  flags: string[];
  reason: string | null;
  items: string[];
}

interface Item {
  key: string;
  name: string;
  worth: string;
}

interface Failure {
  heading: string;
  is_extra: boolean;
  students: number[];
  own_cases: string[];
  cases: string[];
  example: Example;
}

interface Question {
  heading: string;
  is_wording: boolean;
  students: number[];
  own_cases: string[];
  field: Field;
  example: Example;
  other_habits: string[];
  /** For each of its students, if it is a wording. */
  gains: number[];
}

interface Decided {
  heading: string;
  field: Field;
  share: string;
}

interface Example {
  student: number;
  account: Account;
}

interface Account {
  case: string;
  verdict: string;
  message: string;
  errors: string[];
  picture: Line[];
  remarks: Remark[];
}

interface SlipAccount {
  summary: string;
  picture: Line[];
  remarks: Remark[];
}

interface Line {
  role: string;
  label: string;
  pieces: [before: string, differing: string, after: string];
  is_focus: boolean;
}

interface Details {
  sums: [part: string, marks: string][];
  numbers: Record<string, string>;
  comment: string;
  confirmation: { why: string; from: string; to: string } | null;
  line_comments: LineComment[];
  notes: string[];
  warnings: string;
  problems: Problem[];
  other_cases: Account[];
  files: Source[];
  meant: Record<string, string>;
  other_files: string[];
  other_file_count: number;
}

interface Problem {
  sort: string;
  heading: string;
  cases: string[];
  stopped: string[];
  cost: number;
  is_extra: boolean;
  example: Account | null;
  slips: SlipAccount[];
  remarks: Remark[];
}

interface Source {
  name: string;
  version: string;
  lines: string[][];
  lines_left_out: number;
}

interface Remark {
  label: string;
  message: string;
  place: [file: string, line: number] | null;
}

interface SourceLine {
  file: string;
  number: number;
  version: string;
}

interface LineComment {
  line: SourceLine;
  text: string;
  code: string;
  is_outdated: boolean;
}

type Field =
  | { kind: "number"; student: string; column: string }
  | { kind: "comment" | "confirmation"; student: string }
  | { kind: "line_comment"; student: string; line: SourceLine }
  | { kind: "given"; student: string; key: string }
  | { kind: "item_name" | "item_worth"; key: string }
  | { kind: "share"; expected: string; printed: string; cause: string };

// The rest is the script's own.

/** Some of the students, to narrow the grid to or to step through. */
interface List {
  /** What the address calls it. */
  name: string;
  label: string;
  students: number[];
  /** For each of them, a case that shows what the list is about. */
  own_cases?: string[];
}

/** The student whose page is open. */
interface OpenStudent {
  id: string;
  /** The ids in the list, as it was when its first student was opened. */
  list: string[];
  details: Details | null;
  /** It settles when their page has been drawn. */
  drawn: Promise<void>;
}

/** Where a student's details come from, and the parts that the desk draws otherwise. */
interface Mode {
  load(id: string): Promise<Details>;
  drawNotices(): unknown;
  drawDecision(question: Question): Child;
  drawDecided(decided: Decided): HTMLElement;
  drawRubric(): void;
  drawForm(open: OpenStudent, details: Details): void;
  drawLineNumber(open: OpenStudent, line: SourceLine): HTMLElement;
  drawComments(open: OpenStudent, details: Details): void;
  /** Gives whether the key meant anything. */
  press(key: string): boolean;
}

/** A string becomes text, never markup. */
type Child = Node | string | false | null;

// The JSON in the page, as the Rust beside this folder writes it. A student is named by an index into
// `Class.students`.

interface Class {
  out_of: number;
  cases: Case[];
  students: Student[];
  failures: Listing<Failure>;
  slips: Listing<{ summary: string; students: number[] }>;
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
  name: string;
  section: string;
  total: number | null;
  is_marked: boolean;
  flags: string[];
  reason: string | null;
  verdicts: string;
}

interface Failure {
  heading: string;
  is_extra: boolean;
  students: number[];
  cases: string[];
  example: { student: number; case: string; message: string; dialogue: Dialogue | null };
}

interface Dialogue {
  before: [isTyped: boolean, line: string][];
  expected: string[];
  actual: string[];
  focus: [number | null, number | null];
}

interface Details {
  sums: [part: string, marks: string][];
  comments: string[];
  notes: string[];
  warnings: string[];
  problems: Problem[];
  slips: { summary: string; example: string }[];
  files: Source[];
  findings: Finding[];
  other_files: string[];
  other_file_count: number;
}

interface Problem {
  verdict: string;
  heading: string;
  cases: string[];
  lost: number;
  is_extra: boolean;
  message: string;
  hint: string | null;
  dialogue: Dialogue | null;
}

interface Source {
  name: string;
  lines: string[];
  lines_left_out: number;
}

interface Finding {
  label: string;
  message: string;
  place: [file: string, line: number] | null;
  file: string | null;
}

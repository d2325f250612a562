// What the desk answers, as `api.rs` and `saving.rs` write it.

interface Edit {
  field: Field;
  from: string;
  to: string;
  context?: string;
}

interface News {
  version: number;
  survey: Survey | null;
  marking: Marking;
  trouble: string | null;
  warnings: string[];
  overwritten: Edit[];
}

interface Moved {
  id: string;
  from: number | null;
  to: number | null;
}

type Saved =
  | { outcome: "done"; edits: Edit[]; moved: Moved[] }
  | { outcome: "conflict"; theirs: (string | null)[] };

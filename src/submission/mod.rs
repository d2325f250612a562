//! Finding a student's files: what was named, which files make each program, and what they hold.

mod arguments;
mod binary;
mod find;
mod gather;
mod imports;
mod includes;
mod named;
mod ownership;
mod paths;
mod select;
mod sources;
mod units;
mod unmarked;
mod versions;

pub use binary::{is_elf, shebang};
pub use find::{Missing, entry_points};
pub use imports::imported_by;
pub use named::{Form, Submission};
pub use ownership::belongs_to;
pub use paths::SourcePaths;
pub use select::{select, solution_files};
pub use sources::{SourceFile, Sources, parse_file};
pub use unmarked::{left_out, other_versions};

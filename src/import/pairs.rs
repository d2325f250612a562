//! Folders of `NAME.in` with `NAME.out`, which is compared as diff does, or with `NAME.ans`, which
//! is compared as Kattis does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::from_windows;
use super::kattis::{self, Settings};
use super::listing::{LARGEST_FILE, LARGEST_SUITE, has_extension, list, pairing_key, too_large};
use super::suite::{self, Case, Converted, Group, MOST_CASES, Suite, whole_marks};
use crate::dialogue::{Ending, Start, Transcript};
use crate::error::{Error, Result};
use crate::files::{file_name, read_limited, really_lies_in};
use crate::judge::Comparison;
use crate::text::{count, pattern};

/// Files with these extensions are parts of a test, in some course's own way.
const OTHER_PARTS: [&str; 7] = ["args", "cmd", "run", "err", "rc", "ret", "interaction"];

/// `None` if the folder holds nothing like a pair.
pub fn read(folder: &Path) -> Result<Option<Suite>> {
    let root = folder.canonicalize().map_err(|why| Error::unreadable(folder, why))?;
    let files = list(&root)?;
    let inputs: Vec<&PathBuf> = files.iter().filter(|file| has_extension(file, &["in"])).collect();
    if inputs.is_empty() {
        return Ok(None);
    }
    if inputs.len() > MOST_CASES {
        return Err(too_large(folder, format!("{MOST_CASES} cases")));
    }
    let mut reader = Reader::new(&root, &files);
    for input in inputs {
        reader.settings.load(input, kattis::package_of(&root))?;
        if let Err(why) = reader.add(input) {
            reader.suite.leave_out(reader.show(input), why);
        }
        if reader.bytes > LARGEST_SUITE {
            return Err(too_large(folder, format!("{LARGEST_SUITE} bytes of cases")));
        }
    }
    Ok(Some(reader.finish()))
}

/// Whether a folder's or a file's name says that students are not to see it.
fn is_secret(name: &str) -> bool {
    pattern!(r"(?i)(?:^|[^a-z])(?:secret|hidden|private)").is_match(name)
}

struct Reader<'a> {
    root: &'a Path,
    files: &'a BTreeSet<PathBuf>,
    /// The expected outputs that no input has claimed, by their pairing keys.
    answers: BTreeMap<PathBuf, Vec<&'a PathBuf>>,
    settings: Settings,
    suite: Suite,
    bytes: usize,
    /// How many files were saved in a Windows form.
    converted: usize,
    /// How many outputs are compared exactly and lack their last newline.
    unfinished: usize,
}

impl<'a> Reader<'a> {
    fn new(root: &'a Path, files: &'a BTreeSet<PathBuf>) -> Self {
        let mut answers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in files.iter().filter(|file| has_extension(file, &["ans", "out"])) {
            answers.entry(pairing_key(file, root)).or_default().push(file);
        }
        let suite = Suite { format: "input and output files", ..Suite::default() };
        Self {
            root,
            files,
            answers,
            settings: Settings::default(),
            suite,
            bytes: 0,
            converted: 0,
            unfinished: 0,
        }
    }

    fn show(&self, file: &Path) -> String {
        file.strip_prefix(self.root).unwrap_or(file).display().to_string()
    }

    fn add(&mut self, input: &Path) -> Converted<()> {
        let key = pairing_key(input, self.root);
        let answer = self.claim_answer(&key, input);
        self.settings.check_supported(input)?;
        let answer = answer.ok_or("it has no .out or .ans file")?;
        let is_kattis = has_extension(answer, &["ans"]);
        let comparison = if is_kattis {
            Comparison::Words(self.settings.words(input)?)
        } else {
            Comparison::Exact
        };
        let ending = Ending::Exit(if is_kattis { Some(0) } else { None });
        let start = self.start(input)?;
        let output = self.text(answer)?;
        if comparison == Comparison::Exact && output.last().is_some_and(|&last| last != b'\n') {
            self.unfinished += 1;
        }
        let transcript = suite::transcript(start, &output, ending);
        let case = Case {
            name: file_name(&key),
            hint: self.settings.nearest(input, &["hint"]).text().map(str::to_owned),
            transcript: Transcript { description: self.show(input), ..transcript },
        };
        let within_package = input.strip_prefix(kattis::package_of(self.root)).unwrap_or(input);
        let hidden = within_package.iter().any(|name| is_secret(&name.to_string_lossy()));
        let group = self.group(key.parent().unwrap_or(&key), comparison, hidden);
        group.cases.push(case);
        group.marks = whole_marks(group.cases.len());
        Ok(())
    }

    /// An answer beside the input comes first, and an `.ans` before an `.out`.
    fn claim_answer(&mut self, key: &Path, input: &Path) -> Option<&'a PathBuf> {
        let answers = self.answers.get_mut(key)?;
        let (best, _) = answers.iter().enumerate().min_by_key(|(_, file)| {
            (file.parent() != input.parent(), !has_extension(file, &["ans"]))
        })?;
        Some(answers.remove(best))
    }

    fn start(&mut self, input: &Path) -> Converted<Start> {
        let arguments = self.settings.nearest(input, &["args"]).words();
        let arguments: Vec<String> = arguments.into_iter().map(str::to_owned).collect();
        if arguments.iter().any(|argument| argument.contains('\0')) {
            return Err("one of its arguments holds a zero byte".to_owned());
        }
        let commands = ["args", "cmd", "run"].map(|extension| input.with_extension(extension));
        if let Some(file) = commands.iter().find(|file| self.files.contains(*file)) {
            return Err(format!("it is run as {} says, in an unknown form", self.show(file)));
        }
        let folder = input.with_extension("files");
        let mut given = Vec::new();
        if folder.is_dir() {
            for file in list(&folder).map_err(|error| error.message)? {
                let name = file.strip_prefix(&folder).ok().and_then(Path::to_str);
                let name = name.ok_or("one of its files has a name that is not UTF-8")?;
                given.push((name.to_owned(), self.bytes(&file)?));
            }
        }
        Ok(Start { arguments, given, piped: Some(Arc::new(self.text(input)?)) })
    }

    fn bytes(&mut self, file: &Path) -> Converted<Vec<u8>> {
        if !really_lies_in(file, kattis::package_of(self.root)) {
            return Err(format!("{} is a link to no file in the suite", self.show(file)));
        }
        let bytes = read_limited(file, if self.bytes > LARGEST_SUITE { 0 } else { LARGEST_FILE });
        let bytes = bytes.map_err(|why| format!("cannot read {}: {why}", self.show(file)))?;
        self.bytes += bytes.len();
        Ok(bytes)
    }

    fn text(&mut self, file: &Path) -> Converted<Vec<u8>> {
        let bytes = self.bytes(file)?;
        let Some(converted) = from_windows(&bytes) else { return Ok(bytes) };
        self.converted += 1;
        Ok(converted)
    }

    /// The group for the cases in `folder` that are compared in this way.
    fn group(&mut self, folder: &Path, comparison: Comparison, hidden: bool) -> &mut Group {
        let name = folder.strip_prefix("data").unwrap_or(folder).to_string_lossy();
        let name = if name.is_empty() { "tests" } else { &name };
        let groups = &mut self.suite.groups;
        let known = groups.iter().rposition(|group| {
            (&*group.name, group.comparison, group.hidden) == (name, comparison, hidden)
        });
        let index = known.unwrap_or_else(|| {
            groups.push(Group { hidden, ..Group::new(name, None, comparison) });
            groups.len() - 1
        });
        &mut groups[index]
    }

    fn finish(mut self) -> Suite {
        for file in self.answers.values().flatten().filter(|file| !file.ends_with("a.out")) {
            self.suite.leave_out(self.show(file), "no .in file is left to go with it");
        }
        for file in self.files {
            if has_extension(file, &OTHER_PARTS) {
                self.suite.leave_out(self.show(file), "only .in, .out and .ans files are read");
            } else if file.is_dir() {
                self.suite.leave_out(self.show(file), "a link to a folder is not followed");
            }
        }
        self.suite.notes = self.notes();
        let has_ans = self.suite.groups.iter().any(|it| it.comparison != Comparison::Exact);
        if has_ans || self.settings.has_problem() {
            self.settings.apply(kattis::package_of(self.root), &mut self.suite);
        }
        self.suite
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec![
            "The suite names no program, so the manifest expects main.c. Its comments show what to \
             change for another language."
                .to_owned(),
        ];
        if self.converted > 0 {
            let files = count(self.converted, "file");
            notes.push(format!("CRLF, a byte order mark or UTF-16 was converted in {files}."));
        }
        if self.unfinished > 0 {
            notes.push(format!(
                "The expected output has no last newline in {}, so a program that prints one \
                 fails, as with diff. To allow it, set compare = \"trimmed\".",
                count(self.unfinished, "case")
            ));
        }
        if self.suite.groups.iter().any(|group| group.hidden) {
            notes.push(
                "The secret or private cases are hidden: `check --all` runs them.".to_owned(),
            );
        }
        notes
    }
}

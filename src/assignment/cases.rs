//! Finding each group's cases, and sharing its marks among them.

use std::collections::BTreeMap;

use toml::Spanned;
use wildmatch::WildMatch;

use super::manifest::{self, Manifest, Name};
use super::source::Source;
use super::{Case, Credit, Folder, Group, Marks, Program, transcript_file};
use crate::error::{Error, Result, suggest};
use crate::sys::{LONGEST_LINE, Stderr, can_type};
use crate::text::{decode, quote};
use crate::transcript::{self, Input, Transcript};

pub const FOLDER: &str = "cases";
pub const EXTENSION: &str = ".snap";

const LARGEST_TRANSCRIPT: usize = 256_000_000;

pub fn groups(
    manifest: &Manifest,
    programs: &[Program],
    source: &Source,
    folder: &Folder,
) -> Result<Vec<Group>> {
    if manifest.groups.is_empty() {
        return Err(source
            .error(&manifest.name, "this assignment has no group of cases")
            .help("add a [[groups]] table with a `name` and its `marks`"));
    }
    source.check_distinct("group", manifest.groups.iter().map(|group| &group.name))?;
    let files = folder.list(FOLDER)?;
    let mut stored: Vec<&str> = files.iter().filter_map(|f| f.strip_suffix(EXTENSION)).collect();
    stored.sort_unstable();
    let mut loader = Loader { manifest, source, folder, stored, owners: BTreeMap::new() };
    let groups = manifest.groups.iter().map(|group| loader.group(group, programs));
    let groups = groups.collect::<Result<Vec<_>>>()?;
    for name in manifest.cases.keys() {
        source.find(name, "case", loader.owners.keys().map(String::as_str))?;
    }
    Ok(groups)
}

struct Loader<'a> {
    manifest: &'a Manifest,
    source: &'a Source,
    folder: &'a Folder,
    /// The name of every transcript in the folder.
    stored: Vec<&'a str>,
    /// The group that each case has been given to.
    owners: BTreeMap<String, &'a str>,
}

impl<'a> Loader<'a> {
    fn group(&mut self, group: &'a manifest::Group, programs: &[Program]) -> Result<Group> {
        let names = self.claim(group)?;
        let public = match &group.public {
            Some(patterns) => self.select(patterns, &names)?,
            None => names.clone(),
        };
        let case = |(&name, marks): (&&str, Marks)| {
            let hint =
                self.settings(name).and_then(|case| case.hint.as_ref()).or(group.hint.as_ref());
            let transcript = self.transcript(name)?;
            Ok(Case {
                name: name.into(),
                marks,
                public: public.contains(&name),
                hint: hint.cloned(),
                transcript,
            })
        };
        let program_names = programs.iter().map(|program| program.name.as_str());
        let program =
            group.program.as_ref().map(|name| self.source.find(name, "program", program_names));
        Ok(Group {
            name: group.name.get_ref().clone(),
            program: program.transpose()?.unwrap_or(0),
            credit: if group.advice { Credit::Advice } else { Credit::Marks },
            cases: names.iter().zip(self.marks(group, &names)?).map(case).collect::<Result<_>>()?,
        })
    }

    /// The names of the group's cases, which no other group may then have.
    fn claim(&mut self, group: &'a manifest::Group) -> Result<Vec<&'a str>> {
        let own_folder = [Spanned::new(group.name.span(), format!("{}/*", group.name.get_ref()))];
        let names = self.select(group.cases.as_deref().unwrap_or(&own_folder), &self.stored)?;
        if names.is_empty() {
            let error = self.source.error(&group.name, "this group has no cases");
            return Err(error.help("name some in `cases`, or remove the group"));
        }
        for name in &names {
            if let Some(owner) = self.owners.insert((*name).to_owned(), group.name.get_ref()) {
                return Err(self
                    .source
                    .error(
                        &group.name,
                        format!("the case `{name}` is already in the group `{owner}`"),
                    )
                    .help("narrow `cases` in one of the two"));
            }
        }
        Ok(names)
    }

    /// The names that match, in the patterns' order. A pattern that matches none is a mistake.
    fn select(&self, patterns: &[Name], names: &[&'a str]) -> Result<Vec<&'a str>> {
        let mut selected = Vec::new();
        for pattern in patterns {
            let (text, matcher) = (pattern.get_ref(), WildMatch::new(pattern.get_ref()));
            let mut matches: Vec<&str> =
                names.iter().copied().filter(|n| matcher.matches(n)).collect();
            if matches.is_empty() {
                let help = match names {
                    [] => format!(
                        "write {}",
                        self.folder.show(&transcript_file(&text.replace('*', "NAME")))
                    ),
                    _ => suggest(text, names.iter().copied()),
                };
                return Err(self
                    .source
                    .error(pattern, format!("no case matches `{text}`"))
                    .help(help));
            }
            matches.retain(|name| !selected.contains(name));
            selected.extend(matches);
        }
        Ok(selected)
    }

    fn settings(&self, case: &str) -> Option<&'a manifest::Case> {
        self.manifest.cases.get(case)
    }

    /// Cases with marks of their own take those, and the others share the rest.
    fn marks(&self, group: &manifest::Group, names: &[&str]) -> Result<Vec<Marks>> {
        let own: Vec<_> =
            names.iter().map(|name| self.settings(name).and_then(|c| c.marks)).collect();
        let whole = match (&group.marks, group.advice) {
            (Some(marks), false) => *marks.get_ref(),
            (None, true) => Marks::ZERO,
            _ => {
                let error = self.source.error(&group.name, "a group has either marks or advice");
                return Err(error.help("give it `marks = N` or `advice = true`, and not both"));
            }
        };
        let (taken, sharers) =
            (own.iter().flatten().copied().sum(), own.iter().filter(|m| m.is_none()).count());
        let rest = whole.checked_sub(taken).filter(|&rest| sharers > 0 || rest == Marks::ZERO);
        let rest = rest.ok_or_else(|| {
            self.source
                .error(
                    &group.name,
                    format!("this group has {whole} marks, and its cases have {taken}"),
                )
                .help("change the group's marks, or those under [cases]")
        })?;
        let mut shares = rest.split(sharers).into_iter();
        Ok(own.into_iter().filter_map(|own| own.or_else(|| shares.next())).collect())
    }

    fn transcript(&self, case: &str) -> Result<Transcript> {
        let file = transcript_file(case);
        let shown = self.folder.show(&file);
        let transcript = transcript::parse(&shown, &self.folder.read(&file, LARGEST_TRANSCRIPT)?)?;
        for input in transcript.inputs() {
            if let Input::Line(text) | Input::Unfinished(text) = input
                && !can_type(text)
            {
                let message = format!("{shown}: a terminal cannot type {}", quote(&decode(text)));
                let help =
                    format!(r"keep each typed line within {LONGEST_LINE} bytes, and free of \x04");
                return Err(Error::input(message).help(help));
            }
        }
        let expects_stderr = transcript.exchanges.iter().any(|e| !e.stderr.pieces().is_empty());
        if expects_stderr && self.manifest.stderr != Some(Stderr::Compared) {
            return Err(Error::input(format!("{shown}: it expects stderr, which is not compared"))
                .help("remove its ! lines, or put stderr = \"compared\" in the manifest"));
        }
        Ok(transcript)
    }
}

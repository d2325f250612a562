//! Finding each group's cases, and sharing its marks among them.

use std::collections::BTreeMap;

use toml::Spanned;
use wildmatch::WildMatch;

use super::manifest::{self, Manifest, Name};
use super::source::Source;
use super::{Brief, Case, Credit, Folder, Group, Marks, Script, Total, transcript_file};
use crate::error::{Error, Result, suggest};
use crate::sys::{LONGEST_LINE, Stderr, can_type};
use crate::text::{decode, quote};
use crate::transcript::{self, Input, Transcript};

pub const FOLDER: &str = "cases";
pub const EXTENSION: &str = ".snap";

const LARGEST_TRANSCRIPT: usize = 256_000_000;

pub fn groups(manifest: &Manifest, source: &Source, folder: &Folder) -> Result<Vec<Group>> {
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
    let groups = manifest.groups.iter().map(|group| loader.group(group));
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
    fn group(&mut self, group: &'a manifest::Group) -> Result<Group> {
        let (names, scripts): (Vec<String>, Vec<Script>) = self.scripts(group)?.into_iter().unzip();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        self.claim(group, &names)?;
        let public = match &group.public {
            Some(patterns) => self.select(patterns, &names)?,
            None => names.clone(),
        };
        let case = |((&name, script), marks): ((&&str, Script), Marks)| {
            let hint =
                self.settings(name).and_then(|case| case.hint.clone()).or(group.hint.clone());
            Case { name: name.into(), marks, public: public.contains(&name), hint, script }
        };
        let rule_names = self.manifest.rules.iter().map(|rule| rule.name.get_ref().as_str());
        let rule = |name: &Name| {
            self.source.find(name, "rule", rule_names.clone()).map(|_| name.get_ref().clone())
        };
        Ok(Group {
            name: group.name.get_ref().clone(),
            program: self.source.program(group.program.as_ref(), self.manifest)?,
            credit: match group {
                manifest::Group { advice: true, .. } => Credit::Advice,
                manifest::Group { extra: true, .. } => Credit::Earns(Total::Extra),
                _ => Credit::Earns(Total::Main),
            },
            requires: group.requires.iter().map(rule).collect::<Result<_>>()?,
            cases: names.iter().zip(scripts).zip(self.marks(group, &names)?).map(case).collect(),
        })
    }

    /// The name and the script of each of the group's cases.
    fn scripts(&self, group: &manifest::Group) -> Result<Vec<(String, Script)>> {
        let in_group = |name: &str| format!("{}/{name}", group.name.get_ref());
        match (&group.referee, &group.cases, group.goals.is_empty()) {
            (None, patterns, true) => {
                let own_folder = [Spanned::new(group.name.span(), in_group("*"))];
                let names =
                    self.select(patterns.as_deref().unwrap_or(&own_folder), &self.stored)?;
                let snapshot = |name: &str| {
                    let seed = self.settings(name).and_then(|case| case.seed).unwrap_or(1);
                    Ok((name.into(), Script::Snapshot { transcript: self.transcript(name)?, seed }))
                };
                names.into_iter().map(snapshot).collect()
            }
            (Some(referee), None, false) => {
                let mut goals: Vec<_> = group.goals.iter().collect();
                goals.sort_by_key(|(_, goal)| goal.span().start);
                let refereed = |(name, goal): (&Name, &Name)| {
                    let written_at = self.source.locate(goal);
                    let (referee, goal) = (referee.get_ref().clone(), goal.get_ref().clone());
                    (
                        in_group(name.get_ref()),
                        Script::Refereed(Brief { referee, goal, written_at }),
                    )
                };
                Ok(goals.into_iter().map(refereed).collect())
            }
            _ => Err(self
                .source
                .error(&group.name, "a group has either transcripts or a referee")
                .help("give it `cases`, or else both `referee` and `goals`")),
        }
    }

    /// Gives these cases to the group. No other may then have them.
    fn claim(&mut self, group: &'a manifest::Group, names: &[&str]) -> Result<()> {
        if names.is_empty() {
            let error = self.source.error(&group.name, "this group has no cases");
            return Err(error.help("name some in `cases`, or remove the group"));
        }
        for name in names {
            if let Some(owner) = self.owners.insert((*name).to_owned(), group.name.get_ref()) {
                let message = format!("the case `{name}` is already in the group `{owner}`");
                return Err(self
                    .source
                    .error(&group.name, message)
                    .help("narrow `cases` in one of the two"));
            }
        }
        Ok(())
    }

    /// The names that match, in the patterns' order. A pattern that matches none is a mistake.
    fn select<'n>(&self, patterns: &[Name], names: &[&'n str]) -> Result<Vec<&'n str>> {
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

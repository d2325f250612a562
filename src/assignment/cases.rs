//! Finding each group's cases, and sharing its marks among them.

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;
use wildmatch::WildMatch;

use super::comparison::comparison;
use super::group::EXTENSION;
use super::manifest::{self, Manifest, Name};
use super::manifest_text::ManifestText;
use super::test_groups::{TestLoader, set_hidden_files};
use super::{
    CASES, Case, Credit, Folder, Group, Marks, Program, RefereeGoal, Script, TestList, TestLists,
    Total, UnitTest, transcript_file,
};
use crate::dialogue::Stderr;
use crate::dialogue::{self, Input, Transcript};
use crate::error::{Error, Result, suggest};
use crate::judge::Comparison;
use crate::sys::{LONGEST_LINE, can_type};
use crate::text::{decode, quote};

pub const LARGEST_TRANSCRIPT: usize = 256_000_000;

/// Also gives the names of the transcripts that are in no group. Each group of tests adds to the `programs`.
pub fn groups(
    manifest: &Manifest,
    file: &ManifestText,
    folder: &Folder,
    upcoming: Option<&[String]>,
    lists: &TestLists,
    programs: &mut Vec<Program>,
) -> Result<(Vec<Group>, Vec<String>)> {
    if manifest.groups.is_empty() {
        return Err(file
            .error(&manifest.name, "this assignment has no group of cases")
            .help("add a [[groups]] table with a `name` and its `marks`"));
    }
    file.check_distinct("group", manifest.groups.iter().map(|group| &group.name))?;
    let files = folder.list(CASES)?;
    let mut stored: Vec<&str> = files.iter().filter_map(|f| f.strip_suffix(EXTENSION)).collect();
    stored.extend(upcoming.into_iter().flatten().map(String::as_str));
    stored.sort_unstable();
    stored.dedup();
    let is_draft = upcoming.is_some();
    let mut loader = Loader {
        manifest,
        file,
        folder,
        tests: TestLoader { manifest, file, folder, stored: &files, lists },
        is_draft,
        stored,
        owners: BTreeMap::new(),
        hidden: BTreeSet::new(),
    };
    let groups = manifest.groups.iter().map(|group| loader.group(group, programs));
    let groups = groups.collect::<Result<Vec<_>>>()?;
    set_hidden_files(&groups, programs);
    let are_all_known = !is_draft && !groups.iter().any(Group::is_unlisted);
    for name in manifest.cases.keys().filter(|_| are_all_known) {
        file.find(name, "case", loader.owners.keys().map(String::as_str))?;
    }
    let orphans = loader.stored.iter().filter(|name| !loader.owners.contains_key(**name));
    Ok((groups, orphans.map(|&name| name.to_owned()).collect()))
}

struct Loader<'a> {
    manifest: &'a Manifest,
    file: &'a ManifestText,
    folder: &'a Folder,
    tests: TestLoader<'a>,
    /// Whether cases may be absent, and transcripts are left unread.
    is_draft: bool,
    /// The name of every transcript in the folder.
    stored: Vec<&'a str>,
    /// The group that each case has been given to.
    owners: BTreeMap<String, &'a str>,
    hidden: BTreeSet<String>,
}

impl<'a> Loader<'a> {
    fn group(&mut self, group: &'a manifest::Group, programs: &mut Vec<Program>) -> Result<Group> {
        let index = self.file.program(group.program.as_ref(), self.manifest)?;
        let tests = self.tests.tests(group, &programs[index], index)?;
        let cases = match tests.as_ref().map(|tests| &tests.listing.in_force) {
            None => self.cases(group, self.scripts(group)?)?,
            Some(Some(list)) => self.cases(group, self.listed(group, list)?)?,
            Some(None) => Vec::new(),
        };
        if let Some(tests) = &tests {
            let build =
                self.manifest.programs[index].build.as_ref().map(|build| build.get_ref().clone());
            programs.push(tests.program(
                group.name.get_ref(),
                &programs[index],
                index,
                build,
                &cases,
            ));
        }
        Ok(Group {
            name: group.name.get_ref().clone(),
            program: if tests.is_some() { programs.len() - 1 } else { index },
            credit: match group {
                manifest::Group { advice: true, .. } => Credit::Advice,
                manifest::Group { extra: true, .. } => Credit::Earns(Total::Extra),
                _ => Credit::Earns(Total::Main),
            },
            requires: self.conditions(group)?,
            all_or_nothing: group.all_or_nothing,
            comparison: comparison(group, self.file)?,
            sanitize: group.sanitize,
            listing: tests.map(|tests| tests.listing),
            cases,
        })
    }

    fn cases(
        &mut self,
        group: &'a manifest::Group,
        scripts: Vec<(String, Script)>,
    ) -> Result<Vec<Case>> {
        let (names, scripts): (Vec<String>, Vec<Script>) = scripts.into_iter().unzip();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let public = self.public(group, &names, &scripts)?;
        let own_names: Vec<String> = names.iter().map(|name| self.own_name(group, name)).collect();
        let own_names: Vec<&str> = own_names.iter().map(String::as_str).collect();
        self.claim(group, &own_names)?;
        self.hidden.extend(
            names.iter().filter(|name| !public.contains(name)).map(|&name| name.to_owned()),
        );
        let marks = self.marks(group, &own_names, &scripts)?;
        let mut cases = Vec::new();
        for (index, script) in scripts.into_iter().enumerate() {
            let name = own_names[index];
            let stored = names[index];
            cases.push(Case {
                name: name.to_owned(),
                repeats: (name != stored).then(|| stored.to_owned()),
                marks: marks[index],
                public: !self.hidden.contains(stored),
                hint: self.settings(name).and_then(|case| case.hint.clone()).or(group.hint.clone()),
                seed: self.settings(stored).and_then(|case| case.seed).unwrap_or(1),
                script,
            });
        }
        Ok(cases)
    }

    /// The names of those that run without `--all`. A suite can hide a test too.
    fn public<'n>(
        &self,
        group: &manifest::Group,
        names: &[&'n str],
        scripts: &[Script],
    ) -> Result<Vec<&'n str>> {
        let tests =
            names.iter().zip(scripts).filter_map(|(&name, script)| Some((name, script.test()?)));
        let mut public = match &group.public {
            Some(patterns) => self.select(&in_full(patterns, group, tests), names)?,
            None => names.to_vec(),
        };
        let marked = names
            .iter()
            .zip(scripts)
            .filter(|(_, it)| it.test().is_some_and(UnitTest::is_marked_hidden));
        let marked: Vec<_> = marked.map(|(name, _)| name).collect();
        public.retain(|name| !marked.contains(&name));
        Ok(public)
    }

    /// As [`Self::scripts`], for a group of tests. Its `cases` may pick out some of them.
    fn listed(&self, group: &manifest::Group, list: &TestList) -> Result<Vec<(String, Script)>> {
        let mut tests = self.tests.named(group.name.get_ref(), &list.tests);
        if tests.is_empty() {
            let help =
                "one that is skipped, is expected to fail or is for a leaderboard is no case";
            return self.refuse(group, "the framework runs no test of this group's", help);
        }
        if let Some(patterns) = &group.cases {
            let names: Vec<_> = tests.iter().map(|(name, _)| name.as_str()).collect();
            let named = tests.iter().map(|(name, test)| (name.as_str(), test));
            let chosen = self.select(&in_full(patterns, group, named), &names)?;
            let chosen: BTreeSet<_> = chosen.into_iter().map(String::from).collect();
            tests.retain(|(name, _)| chosen.contains(name));
        }
        Ok(tests.into_iter().map(|(name, test)| (name, Script::Test(test))).collect())
    }

    /// A group that sanitizes may run an earlier group's case again, under a name of its own.
    fn own_name(&self, group: &manifest::Group, case: &str) -> String {
        if group.sanitize && self.owners.contains_key(case) {
            in_group(group, case)
        } else {
            case.to_owned()
        }
    }

    /// What the group requires. That can only be a rule or an earlier group, so there is no circle.
    fn conditions(&self, group: &manifest::Group) -> Result<Vec<String>> {
        let groups = self.manifest.groups.iter().map(|other| &other.name);
        let earlier = groups.take_while(|&name| *name != group.name);
        let rules = self.manifest.rules.iter().map(|rule| &rule.name);
        let valid = rules.chain(earlier).map(|name| name.get_ref().as_str());
        let mut conditions = Vec::new();
        for name in &group.requires {
            self.file.find(name, "rule or earlier group", valid.clone())?;
            conditions.push(name.get_ref().clone());
        }
        Ok(conditions)
    }

    /// The name and the script of each of the group's cases.
    fn scripts(&self, group: &manifest::Group) -> Result<Vec<(String, Script)>> {
        let mut scripts = Vec::new();
        match (&group.referee, &group.cases, group.goals.is_empty()) {
            (None, patterns, true) => {
                let own_folder = [Spanned::new(group.name.span(), in_group(group, "*"))];
                let names =
                    self.select(patterns.as_deref().unwrap_or(&own_folder), &self.stored)?;
                let comparison = comparison(group, self.file)?;
                for name in names {
                    let transcript = self.transcript(name, comparison)?;
                    scripts.push((name.to_owned(), Script::Snapshot(transcript)));
                }
            }
            (Some(referee), None, false) => {
                let mut goals: Vec<_> = group.goals.iter().collect();
                goals.sort_by_key(|(_, goal)| goal.span().start);
                for (name, goal) in goals {
                    let goal = RefereeGoal {
                        referee: referee.get_ref().clone(),
                        goal: goal.get_ref().clone(),
                        written_at: self.file.locate(goal),
                    };
                    scripts.push((in_group(group, name.get_ref()), Script::Refereed(goal)));
                }
            }
            _ => {
                return self.refuse(
                    group,
                    "a group has either transcripts or a referee",
                    "give it `cases`, or else both `referee` and `goals`",
                );
            }
        }
        Ok(scripts)
    }

    fn refuse<T>(&self, group: &manifest::Group, message: &str, help: &str) -> Result<T> {
        Err(self.file.error(&group.name, message).help(help))
    }

    /// Gives these cases to the group. No other may then have them.
    fn claim(&mut self, group: &'a manifest::Group, names: &[&str]) -> Result<()> {
        if names.is_empty() && !self.is_draft {
            let help = "name some in `cases`, or remove the group";
            return self.refuse(group, "this group has no cases", help);
        }
        for name in names {
            if let Some(owner) = self.owners.insert((*name).to_owned(), group.name.get_ref()) {
                let message = format!("the case `{name}` is already in the group `{owner}`");
                return self.refuse(group, &message, "narrow `cases` in one of the two");
            }
        }
        Ok(())
    }

    /// The names that match, in the patterns' order. A pattern that matches none is a mistake.
    fn select<'n>(&self, patterns: &[Name], names: &[&'n str]) -> Result<Vec<&'n str>> {
        let mut selected = Vec::new();
        let mut seen = BTreeSet::new();
        for pattern in patterns {
            let text = pattern.get_ref();
            let matcher = text.contains(['*', '?']).then(|| WildMatch::new(text));
            let is_match = |name: &&str| {
                matcher.as_ref().map_or(name == text, |matcher| matcher.matches(name))
            };
            let mut matches: Vec<&str> = names.iter().copied().filter(is_match).collect();
            if matches.is_empty() && !self.is_draft {
                let help = match names {
                    [] => format!(
                        "record one: exerciser record {} {}",
                        self.folder.show("").trim_end_matches('/'),
                        text.replace('*', "NAME")
                    ),
                    _ => suggest(text, names.iter().copied()),
                };
                return Err(self
                    .file
                    .error(pattern, format!("no case matches `{text}`"))
                    .help(help));
            }
            matches.retain(|&name| seen.insert(name));
            selected.extend(matches);
        }
        Ok(selected)
    }

    fn settings(&self, case: &str) -> Option<&'a manifest::Case> {
        self.manifest.cases.get(case)
    }

    /// Cases with marks of their own take those, and the others share the rest. Where tests have
    /// weights they share it by those, and the group needs no marks of its own.
    fn marks(
        &self,
        group: &manifest::Group,
        names: &[&str],
        scripts: &[Script],
    ) -> Result<Vec<Marks>> {
        let own: Vec<_> =
            names.iter().map(|name| self.settings(name).and_then(|c| c.marks)).collect();
        let sharers = scripts.iter().zip(&own).filter(|(_, own)| own.is_none());
        let weights: Vec<_> =
            sharers.map(|(script, _)| script.test().and_then(|test| test.weight)).collect();
        let has_weights = scripts.iter().filter_map(Script::test).any(|test| test.weight.is_some());
        let weights: Vec<_> = weights.into_iter().map(Option::unwrap_or_default).collect();
        let weight: Marks = weights.iter().copied().sum();
        let taken: Marks = own.iter().flatten().copied().sum();
        let whole = match (&group.marks, group.advice) {
            (Some(marks), false) => *marks.get_ref(),
            (None, true) => Marks::ZERO,
            (None, false) if has_weights => taken + weight,
            _ => {
                let help = "give it `marks = N` or `advice = true`, and not both";
                return self.refuse(group, "a group has either marks or advice", help);
            }
        };
        let rest = whole
            .checked_sub(taken)
            .filter(|&rest| !weights.is_empty() || rest == Marks::ZERO || self.is_draft);
        let Some(rest) = rest else {
            let message = format!("this group has {whole} marks, and its cases have {taken}");
            return self.refuse(
                group,
                &message,
                "change the group's marks, or those under [cases]",
            );
        };
        let shares = if weight > Marks::ZERO {
            rest.spread_over(&weights)
        } else {
            rest.split(weights.len())
        };
        let mut shares = shares.into_iter();
        Ok(own.into_iter().filter_map(|own| own.or_else(|| shares.next())).collect())
    }

    fn transcript(&self, case: &str, comparison: Option<Comparison>) -> Result<Transcript> {
        if self.is_draft {
            return Ok(Transcript::typing(&Default::default(), []));
        }
        let path = transcript_file(case);
        let shown = self.folder.show(&path);
        let transcript = dialogue::parse(&shown, &self.folder.read(&path, LARGEST_TRANSCRIPT)?)?;
        for input in transcript.inputs() {
            if let Input::Line(text) | Input::Unfinished(text) = input
                && !can_type(text)
            {
                let message = format!("{shown}: a terminal cannot type {}", quote(&decode(text)));
                let help = format!(
                    r"keep each typed line within {LONGEST_LINE} bytes, and free of \x04, or pipe the input with >>"
                );
                return Err(Error::input(message).help(help));
            }
        }
        let expects_stderr = transcript.exchanges.iter().any(|e| !e.stderr.pieces().is_empty());
        if expects_stderr && self.manifest.stderr != Some(Stderr::Compared) {
            return Err(Error::input(format!("{shown}: it expects stderr, which is not compared"))
                .help("remove its ! lines, or put stderr = \"compared\" in the manifest"));
        }
        if !transcript.steps.is_empty() && comparison != Some(Comparison::Check50) {
            return Err(Error::input(format!("{shown}: its ? lines are check50's steps"))
                .help("give its group compare = \"check50\""));
        }
        if let Some(why) = comparison.and_then(|comparison| comparison.objection(&transcript)) {
            return Err(Error::input(format!(
                "{shown}: its group's `compare` cannot use it, as {why}"
            ))
            .help("mend the expected text, or remove `compare` from the group"));
        }
        Ok(transcript)
    }
}

fn in_group(group: &manifest::Group, name: &str) -> String {
    format!("{}/{name}", group.name.get_ref())
}

/// A pattern for tests may leave out the group's name, and may have a test's class.
fn in_full<'a>(
    patterns: &[Name],
    group: &manifest::Group,
    tests: impl Iterator<Item = (&'a str, &'a UnitTest)> + Clone,
) -> Vec<Name> {
    let mut full = Vec::new();
    for pattern in patterns {
        // A case's whole name means that case alone.
        let is_whole = tests.clone().any(|(name, _)| name == pattern.get_ref());
        let short =
            pattern.get_ref().strip_prefix(&in_group(group, "")).unwrap_or(pattern.get_ref());
        let matcher = WildMatch::new(&short.replace("::", "."));
        let matches = tests.clone().filter(|(_, test)| {
            !is_whole && (matcher.matches(&test.id()) || matcher.matches(&test.name))
        });
        let names: Vec<_> =
            matches.map(|(name, _)| Spanned::new(pattern.span(), name.to_owned())).collect();
        full.extend(if names.is_empty() { vec![pattern.clone()] } else { names });
    }
    full
}

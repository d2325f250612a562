//! Which lines the failing cases run and the passing ones do not. Those are edited first.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Search;
use super::copies::Trial;
use super::target::Target;
use crate::dialogue::{Exchange, Input, Start, Stderr};
use crate::error::Result;
use crate::language::{PROBE_LOG, Sureness, is_header, with_probes};
use crate::mark::Builds;
use crate::results::Row;
use crate::run::{Player, Purpose, Request, RunConfig, Scripted};
use crate::sys::{Worker, share_out};
use crate::text::decode;

/// It is empty if the program does not run with probes in it. Every line is then as suspect as any other.
#[derive(Default)]
pub struct Coverage {
    sites: Vec<Site>,
}

struct Site {
    file: String,
    code: Range<usize>,
    /// Whether the example runs it.
    is_run: bool,
    /// The Ochiai coefficient (Abreu and others, 2006), from 0 to 1.
    suspicion: f64,
}

impl Coverage {
    pub fn of(search: Search<'_>, target: &Target<'_>, workers: &mut [Worker]) -> Self {
        Self::measure(search, target, workers).unwrap_or_default()
    }

    fn measure(search: Search<'_>, target: &Target<'_>, workers: &mut [Worker]) -> Option<Self> {
        target.example.played().filter(|played| played.run.test.is_none())?;
        target.example.went_wrong().then_some(())?;
        let mut places = Vec::new();
        let mut texts = Vec::new();
        for (file, parsed) in search.builds.get(target.program()).editable_files() {
            if !is_header(&file.name) {
                let probed = with_probes(&parsed.source, parsed.language.dialect()?, places.len());
                places.extend(probed.sites.into_iter().map(|code| (file.name.clone(), code)));
                texts.push((file.name.as_str(), probed.text));
            }
        }
        let probed = search.builds.roughly_edited(target.program(), &texts, &workers[0])?.ok()?;
        let mut rows = target.sample();
        rows.retain(|row| row.name == target.example.name || !hangs(row));
        let visits =
            share_out(workers, &rows, |worker, row| Ok(sites_run(row, &probed, worker))).ok()?;
        visits[0].first()?;
        let failed = rows.iter().filter(|row| row.went_wrong()).count();
        let sites = places.into_iter().enumerate().map(|(number, (file, code))| {
            let running = rows.iter().zip(&visits).filter(|(_, sites)| sites.contains(&number));
            let failing = running.clone().filter(|(row, _)| row.went_wrong()).count();
            let suspicion = failing as f64 / ((failed * running.count()).max(1) as f64).sqrt();
            Site { file, code, is_run: visits[0].contains(&number), suspicion }
        });
        Some(Self { sites: sites.collect() })
    }

    /// The innermost.
    fn site_of(&self, file: &str, at: usize) -> Option<&Site> {
        let around = self.sites.iter().filter(|site| site.file == file && site.code.contains(&at));
        around.min_by_key(|site| site.code.len())
    }

    /// Whether the example may run the code at this offset.
    pub fn is_run(&self, file: &str, at: usize) -> bool {
        self.site_of(file, at).is_none_or(|site| site.is_run)
    }

    /// Without those that the example never comes to. A named mistake goes before an edit that any line
    /// has, and each kind that comes later in the catalogue needs a little more suspicion to go first.
    pub fn ranked<'a>(&self, mut trials: Vec<Trial<'a>>) -> Vec<Trial<'a>> {
        const STEP: f64 = 0.02;
        let is_named = |trial: &Trial<'_>| trial.edit.classic.entry().sureness < Sureness::Anywhere;
        trials.retain(|trial| {
            let mut starts = trial.edit.changes.iter().map(|(range, _)| range.start);
            starts.any(|at| self.is_run(&trial.file.name, at))
        });
        let score = |trial: &Trial<'_>| {
            let site = self.site_of(&trial.file.name, trial.edit.at);
            let suspicion = site.map_or(1.0, |site| site.suspicion);
            f64::from(u8::from(is_named(trial))) + suspicion
                - STEP * f64::from(trial.edit.classic as u8)
        };
        let mut scored: Vec<_> = trials.into_iter().map(|trial| (score(&trial), trial)).collect();
        scored.sort_by(|(first, _), (second, _)| second.total_cmp(first));
        scored.into_iter().map(|(_, trial)| trial).collect()
    }
}

fn hangs(row: &Row) -> bool {
    row.played().is_some_and(|played| played.run.outcome.is_hang())
}

fn sites_run(row: &Row, probed: &Builds<'_>, worker: &Worker) -> BTreeSet<usize> {
    let Some(played) = row.played() else { return BTreeSet::new() };
    let request = Request {
        purpose: Purpose::Diagnosis(&row.name),
        sanitized: None,
        player: &KeepingLog(Scripted::repeating(&played.run)),
        config: RunConfig { limits: probed.assignment.limits, stderr: Stderr::Shown },
        seed: played.run.seed,
    };
    let Ok(run) = probed.get(row.program).runner.run(&request, worker) else {
        return BTreeSet::new();
    };
    let log = decode(run.file(PROBE_LOG).unwrap_or_default());
    log.lines().filter_map(|line| line.split(' ').next()?.parse().ok()).collect()
}

struct KeepingLog<'a>(Scripted<'a>);

impl Player for KeepingLog<'_> {
    fn start(&self) -> std::sync::Arc<Start> {
        self.0.start()
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        self.0.reply(so_far)
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        None
    }
}

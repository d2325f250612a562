//! Checking a manifest, and turning it into an [`Assignment`].

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use toml::Spanned;

use super::manifest::{self, Inputs, Manifest, Name};
use super::manifest_text::ManifestText;
use super::{
    Assignment, CASES, CourseFile, Folder, LatePolicy, Lessons, MANIFEST, Packages, Program,
    REJECTED, Sample, TestLists, cases, policy, programs, rules,
};
use crate::error::Result;
use crate::files::tidied;
use crate::sys::{Limits, MEGABYTE, account, can_type};

impl Assignment {
    /// A group of tests has no cases yet if no list of them is stored, or its files have changed since.
    pub fn load(folder: Folder) -> Result<Self> {
        validate(folder, None, &TestLists::new())
    }

    /// The same assignment, with these lists in place of any that are stored.
    pub fn with_lists(&self, lists: &TestLists) -> Result<Self> {
        validate(self.folder.clone(), None, lists)
    }

    /// The assignment as it will be once the `upcoming` cases are recorded. Its groups may still be
    /// empty, and its transcripts are not read.
    pub fn draft(folder: Folder, upcoming: &[String]) -> Result<Self> {
        validate(folder, Some(upcoming), &TestLists::new())
    }
}

/// With `upcoming` cases, it makes a draft.
fn validate(folder: Folder, upcoming: Option<&[String]>, lists: &TestLists) -> Result<Assignment> {
    let file = &ManifestText::read(&folder)?;
    let manifest = file.parse()?;
    file.check_distinct("assignment", [&manifest.name].into_iter())?;
    let mut programs = programs::programs(&manifest, file, &folder)?;
    let (groups, orphans) =
        cases::groups(&manifest, file, &folder, upcoming, lists, &mut programs)?;
    let reference = manifest.reference.as_ref().map(|name| file.inner_path(name));
    let limits = limits(&manifest.limits, file)?;
    let hang = limit(&manifest.hang_seconds, 0.05..=3600.0, file)?;
    let reference = reference.transpose()?;
    Ok(Assignment {
        handout: handout(&manifest, file, &folder, &programs, reference.as_deref())?,
        reference,
        limits,
        hang_time: hang.map(Duration::from_secs_f64).filter(|&time| time < limits.cpu),
        granted: manifest
            .sandbox
            .read
            .iter()
            .map(|path| granted(path, file))
            .collect::<Result<_>>()?,
        policy: policy::policy(&manifest, file)?,
        lessons: Lessons::new(&manifest, file, &folder, &programs)?,
        packages: Packages::new(&manifest.packages, file, &folder)?,
        referees: programs::referees(&manifest, file, &folder)?,
        samples: manifest
            .samples
            .iter()
            .map(|stored| sample(stored, file))
            .collect::<Result<_>>()?,
        inputs: manifest.inputs.iter().map(|stored| inputs(stored, file)).collect::<Result<_>>()?,
        total: manifest.total,
        withheld: manifest.withheld,
        unconverted: manifest.unconverted.len(),
        submit_folder: manifest
            .submit_folder
            .as_ref()
            .map(|name| file.inner_path(name))
            .transpose()?,
        late: manifest.late.as_ref().map(|late| LatePolicy::new(late, file)).transpose()?,
        rules: rules::rules(&manifest, file, &folder)?,
        pin_rand: manifest.pin_rand,
        title: manifest.title.unwrap_or_else(|| manifest.name.get_ref().clone()),
        name: manifest.name.into_inner(),
        build: manifest.build,
        stderr: manifest.stderr,
        ta_marks: manifest.ta_marks,
        programs,
        groups,
        orphans,
        folder,
    })
}

/// A folder that is named by mistake must not give the answers away.
fn handout(
    manifest: &Manifest,
    file: &ManifestText,
    folder: &Folder,
    programs: &[Program],
    reference: Option<&str>,
) -> Result<Vec<CourseFile>> {
    let suites = programs.iter().filter_map(Program::suite).map(|suite| suite.file.path.as_str());
    let samples = manifest.samples.iter().map(|sample| sample.path.get_ref().as_str());
    let private = [MANIFEST, CASES, REJECTED].into_iter().chain(reference).chain(suites);
    let private: Vec<_> = private.chain(samples).map(|path| tidied(path.as_ref())).collect();
    let mut all = Vec::new();
    for name in &manifest.handout {
        for found in file.course_files(std::slice::from_ref(name), folder)? {
            if private.iter().any(|path| tidied(found.path.as_ref()).starts_with(path)) {
                let error = file.error(name, format!("this would hand out {}", found.path));
                return Err(error.help("copy what students should have to a folder of its own"));
            }
            all.push(found);
        }
    }
    Ok(all)
}

fn sample(stored: &manifest::Sample, file: &ManifestText) -> Result<Sample> {
    Ok(Sample { path: file.inner_path(&stored.path)?, marks: stored.marks, extra: stored.extra })
}

/// A path that does not exist is allowed, since one manifest serves many machines.
fn granted(written: &Name, file: &ManifestText) -> Result<PathBuf> {
    let path = match written.get_ref().strip_prefix("~/") {
        Some(rest) => account::home().unwrap_or_else(|| "/".into()).join(rest),
        None => written.get_ref().into(),
    };
    if path.is_absolute() {
        return Ok(path);
    }
    let error = file.error(written, format!("`{}` is not an absolute path", path.display()));
    Err(error.help("start it with / or ~/"))
}

fn inputs(stored: &Spanned<Inputs>, file: &ManifestText) -> Result<Inputs> {
    let Inputs { choices, range, decimals, count, .. } = stored.get_ref();
    let (message, help) = match range {
        None if choices.is_empty() => ("this gives nothing to type", "add `choices` or a `range`"),
        Some([low, high]) if !(-1e15 <= *low && low <= high && *high <= 1e15) => (
            "this is not a range",
            "write the least and the greatest number, within 1e15: [1, 100]",
        ),
        _ if *decimals > 9 || count.is_some_and(|count| !(1..=30).contains(&count)) => {
            ("this is out of range", "`decimals` may be up to 9, and `count` from 1 to 30")
        }
        _ if !choices.iter().all(|choice| can_type(choice.as_bytes())) => {
            ("a terminal cannot type one of these choices", "keep each to one short line")
        }
        _ => return Ok(stored.get_ref().clone()),
    };
    Err(file.error(stored, message).help(help))
}

fn limits(limits: &manifest::Limits, file: &ManifestText) -> Result<Limits> {
    let cpu = limit(&limits.cpu_seconds, 0.1..=3600.0, file)?.unwrap_or(2.0);
    let idle = limit(&limits.idle_seconds, 0.1..=3600.0, file)?.unwrap_or(3.0);
    Ok(Limits {
        cpu: Duration::from_secs_f64(cpu),
        idle: Duration::from_secs_f64(idle),
        output: limit(&limits.output_bytes, 100.0..=1e9, file)?.unwrap_or(50_000.0) as usize,
        memory: bytes(limit(&limits.memory_megabytes, 16.0..=1e6, file)?.unwrap_or(256.0)),
        stack: limit(&limits.stack_megabytes, 1.0..=1e6, file)?.map(bytes),
        disk: bytes(limit(&limits.disk_megabytes, 1.0..=1e6, file)?.unwrap_or(64.0)),
        processes: limit(&limits.processes, 1.0..=4096.0, file)?.unwrap_or(64.0) as usize,
    })
}

fn bytes(megabytes: f64) -> u64 {
    megabytes as u64 * MEGABYTE
}

fn limit(
    stored: &Option<Spanned<f64>>,
    range: RangeInclusive<f64>,
    file: &ManifestText,
) -> Result<Option<f64>> {
    let Some(value) = stored else { return Ok(None) };
    if range.contains(value.get_ref()) {
        return Ok(Some(*value.get_ref()));
    }
    Err(file
        .error(value, format!("{} is out of range for this limit", value.get_ref()))
        .help(format!("choose from {} to {}", range.start(), range.end())))
}

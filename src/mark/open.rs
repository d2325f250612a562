//! Opening an assignment with every case known, though no list of some group's tests is stored.

use super::collect::collect;
use crate::assignment::{Assignment, Folder, Group, LARGEST_TRANSCRIPT, TestList, TestLists};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::sys::Pool;

pub fn open(folder: Folder) -> Result<Assignment> {
    with_all_tests(Assignment::load(folder)?)
}

/// It refuses tests that are no longer those of a stored list, since a change to the cases needs a review.
pub fn with_all_tests(assignment: Assignment) -> Result<Assignment> {
    if !assignment.groups.iter().any(Group::is_unlisted) {
        return Ok(assignment);
    }
    let lists = missing_lists(&assignment)?;
    for group in &assignment.groups {
        let stored = group.listing.as_ref().and_then(|listing| listing.stored.as_ref());
        if stored
            .zip(lists.get(&group.name))
            .is_some_and(|(stored, found)| !stored.agrees_with(found))
        {
            let folder = assignment.folder.show("");
            let folder = folder.trim_end_matches('/');
            return Err(Error::input(format!(
                "the tests of the group `{}` have changed since they were listed",
                group.name
            ))
            .help(format!(
                "run `exerciser verify {folder}`, and then `exerciser review {folder}`"
            )));
        }
    }
    assignment.with_lists(&lists)
}

/// They are kept in the cache, so that a framework is asked only once.
pub fn missing_lists(assignment: &Assignment) -> Result<TestLists> {
    let key = key_of(assignment)?;
    let cache = Cache::open();
    let unlisted = assignment.groups.iter().filter(|group| group.is_unlisted());
    let known = unlisted.map(|group| {
        let bytes = cache.as_ref()?.read(Fingerprint::of(&(key, &group.name)))?;
        Some((group.name.clone(), TestList::parse("", &bytes).ok()?))
    });
    if let Some(lists) = known.collect() {
        return Ok(lists);
    }
    let mut pool = Pool::new(
        Pool::usual_jobs(assignment.limits.memory),
        Some(assignment.sandbox(Vec::new())),
    )?;
    let lists = collect(assignment, Group::is_unlisted, pool.workers())?;
    for (cache, (group, list)) in cache.iter().cycle().zip(&lists) {
        cache.write(Fingerprint::of(&(key, group)), list.to_string().as_bytes(), Vec::new());
    }
    Ok(lists)
}

fn key_of(assignment: &Assignment) -> Result<Fingerprint> {
    let Assignment { folder, reference, .. } = assignment;
    let mut solution = Vec::new();
    if let Some(reference) = reference {
        for name in folder.list(reference)? {
            solution.push((folder.read(&format!("{reference}/{name}"), LARGEST_TRANSCRIPT)?, name));
        }
    }
    solution.sort();
    let course_files: Vec<_> = assignment.course_files().collect();
    Ok(Fingerprint::of(&(
        env!("EXERCISER_SOURCE_HASH"),
        assignment.manifest()?.to_string(),
        course_files,
        solution,
    )))
}

//! Sharing a list of items among workers, a thread for each.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use crate::error::{Cannot, Error, Result};

/// Does `work` on every item, and gives the results in the items' order. The first error stops the
/// rest.
pub fn share_out<Worker: Send, Item: Sync, Done: Send>(
    workers: &mut [Worker],
    items: &[Item],
    work: impl Fn(&mut Worker, &Item) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let next = AtomicUsize::new(0);
    let take_items = |worker: &mut Worker| {
        let mut done = Vec::new();
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            let stop_the_rest = |_: &Error| next.store(items.len(), Ordering::Relaxed);
            done.push((index, work(worker, item).inspect_err(stop_the_rest)?));
        }
        Ok(done)
    };
    let batches = thread::scope(|scope| {
        let start = |worker| thread::Builder::new().spawn_scoped(scope, || take_items(worker));
        let threads: Vec<_> = workers.iter_mut().take(items.len()).map(start).collect();
        let finish = |thread: io::Result<thread::ScopedJoinHandle<'_, Result<_>>>| {
            thread.cannot("start a thread")?.join().unwrap_or_else(|_| Err(Error::panicked()))
        };
        threads.into_iter().map(finish).collect::<Vec<_>>()
    });
    let batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
    let mut done: Vec<_> = batches.into_iter().flatten().collect();
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

//! Works ahead on other threads while the caller writes.

use std::sync::mpsc::sync_channel;
use std::thread;

use crate::error::Result;

/// More would only wait for the one writer, and hold memory meanwhile.
const MAX_WORKERS: usize = 3;

/// Calls `consume` with `work`'s result for each index below `count`, in order. Stops at its first error.
pub fn in_order<T: Send>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    mut consume: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    // One core is the writer's.
    let workers = thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, MAX_WORKERS).min(count);
    thread::scope(|scope| {
        let spawn = |first: usize| {
            let (sender, receiver) = sync_channel(2);
            let work = &work;
            scope.spawn(move || (first..count).step_by(workers).try_for_each(|index| sender.send(work(index)).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..workers).map(spawn).collect();
        // A worker that panicked ends this early, and the scope then passes its panic on.
        let results = (0..count).map_while(|index| Some((index, receivers[index % workers].recv().ok()?)));
        results.into_iter().try_for_each(|(index, result)| consume(index, result))
    })
}

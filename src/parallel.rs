//! Works ahead on other threads while the caller takes the results.

use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// More would only wait for the one writer, and hold memory meanwhile.
const MAX_WORKERS: usize = 4;

pub struct Pace {
    /// How many results may wait for the caller.
    pub ahead: usize,
    /// Whether the caller is the slower side, and so must not share its core with a worker.
    pub is_caller_busy: bool,
}

/// Gives `consume` the result of `work` for each item, in order.
pub fn map_in_order<Item: Send, Output: Send, Outcome>(
    items: Vec<Item>,
    Pace { ahead, is_caller_busy }: Pace,
    work: impl Fn(Item) -> Output + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = Output>) -> Outcome,
) -> Outcome {
    if items.len() < 2 {
        return consume(&mut items.into_iter().map(work));
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = (cores - usize::from(is_caller_busy)).clamp(1, MAX_WORKERS).min(items.len());
    let items = Mutex::new(items.into_iter());
    // Each item gets a channel of its own for its result, and those channels queue up in the items' order.
    let (queue, queued) = sync_channel(ahead);
    thread::scope(|scope| {
        for queue in vec![queue; workers] {
            let (items, work) = (&items, &work);
            let next = move || {
                let mut items = items.lock().ok()?;
                let (item, (sender, receiver)) = (items.next()?, sync_channel(1));
                queue.send(receiver).ok().map(|()| (item, sender))
            };
            scope.spawn(move || std::iter::from_fn(next).try_for_each(|(item, sender)| sender.send(work(item)).ok()));
        }
        // A worker that panicked ends this early, and the scope then passes its panic on.
        consume(&mut queued.into_iter().map_while(|result| result.recv().ok()))
    })
}

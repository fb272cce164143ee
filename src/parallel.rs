//! Spreads work over threads. Results keep their order, so the number of cores never changes an answer.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// So many small pieces of work repay handing them to another thread.
const BATCH: usize = 500;

pub struct Pace {
    pub workers: usize,
    /// How many results may wait for the caller.
    pub ahead: usize,
}

impl Pace {
    /// For work that keeps a core busy. More than a few workers would only wait for the one caller.
    pub fn of_cores(ahead: usize) -> Self {
        Self { workers: thread::available_parallelism().map_or(1, usize::from).min(4), ahead }
    }
}

/// The result of `work` for each item, in order.
pub fn map<Item: Send, Output: Send>(items: Vec<Item>, work: impl Fn(Item) -> Output + Sync) -> Vec<Output> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let (count, waiting) = (items.len(), Mutex::new(items.into_iter().zip(&mut results)));
    let next = || waiting.lock().ok()?.next();
    on_cores(count, &|| std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item))));
    drop(waiting);
    results.into_iter().flatten().collect()
}

/// The result of `work` for each index below `count`, in order. For many small pieces of work.
pub fn each<Output: Send>(count: usize, work: impl Fn(usize) -> Output + Sync) -> Vec<Output> {
    let batch = |start: usize| Vec::from_iter((start..count.min(start + BATCH)).map(&work));
    let mut all = Vec::with_capacity(count);
    map((0..count).step_by(BATCH).collect(), batch).iter_mut().for_each(|batch| all.append(batch));
    all
}

/// Runs `work` once on each core, on `most` of them at most. It is not generic, since threads take long to compile.
fn on_cores(most: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..Pace::of_cores(0).workers.min(most) {
            scope.spawn(work);
        }
        work();
    });
}

/// Frees a large value on another thread, which nothing waits for.
pub fn discard(value: impl Send + 'static) {
    thread::spawn(move || drop(value));
}

/// Does `aside` on another thread while this one does `here`.
pub fn join<Aside: Send, Here>(aside: impl FnOnce() -> Aside + Send, here: impl FnOnce() -> Here) -> (Aside, Here) {
    thread::scope(|scope| {
        let (aside, here) = (scope.spawn(aside), here());
        (aside.join().unwrap_or_else(|panic| resume_unwind(panic)), here)
    })
}

/// Gives `consume` the result of `work` for each item, in order.
pub fn map_in_order<Item: Send, Output: Send, Outcome>(
    items: Vec<Item>,
    Pace { workers, ahead }: Pace,
    work: impl Fn(Item) -> Output + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = Output>) -> Outcome,
) -> Outcome {
    let workers = workers.min(items.len());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_is_worked_on_once_and_stays_in_its_place() {
        for count in [0, 1, BATCH, BATCH + 1, 7 * BATCH, 7 * BATCH + 3] {
            assert_eq!(each(count, |index| index), Vec::from_iter(0..count));
        }
    }
}

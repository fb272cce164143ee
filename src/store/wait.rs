//! Bounds the time that a writer waits for other connections, all of its waits taken together.
//!
//! SQLite's own timeout starts anew at each wait. A large run waits each time that its cache overflows, and so would
//! stay behind one open reader for hours.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use crate::error::Result;

pub const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const LONGEST_PAUSE_MS: u64 = 25;

thread_local! {
    // SQLite's handler can be given no state of its own, and a connection stays on the thread that opened it.
    static TIME_LEFT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub fn limit(db: &mut Connection, wait: Duration) -> Result<()> {
    TIME_LEFT.set(wait);
    Ok(db.busy_handler(Some(pause))?)
}

/// Says whether to try again.
fn pause(attempts: i32) -> bool {
    let (left, started) = (TIME_LEFT.get(), Instant::now());
    thread::sleep(left.min(Duration::from_millis(LONGEST_PAUSE_MS.min(1 + u64::from(attempts.unsigned_abs())))));
    TIME_LEFT.set(left.saturating_sub(started.elapsed()));
    !left.is_zero()
}

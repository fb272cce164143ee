//! How far a remote source may go before it is refused.

use std::time::Duration;

/// For looking up the host, and again for connecting to it.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
/// Ends an answer that trickles in without ever falling silent.
pub const REQUEST_TIMEOUT: Duration = Duration::from_mins(5);
/// A source that has taken this long starts no further request.
pub const SOURCE_TIMEOUT: Duration = Duration::from_mins(15);

/// The pause before each retry. They are short, as a scheduled run comes round again anyway.
pub const RETRY_PAUSES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_millis(500), Duration::from_millis(1250)];
/// The longest that a 503's `Retry-After` is waited for. A server that wants longer is left to the next run.
pub const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);

pub const MAX_REDIRECTS: usize = 10;

/// Releases a page, in the order that they are tried. The first is the most that GitHub allows.
pub const PAGE_SIZES: [usize; 4] = [100, 25, 5, 1];
/// Twice the longest list that GitHub serves.
pub const MAX_RELEASES: usize = 20_000;
/// The asset lists and other fields of one page that are not kept.
pub const MAX_SKIPPED_BYTES: u64 = 256 << 20;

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

pub const MAX_REDIRECTS: usize = 10;

/// The most that GitHub allows.
pub const RELEASES_PER_PAGE: usize = 100;
/// Twice the longest list that GitHub serves.
pub const MAX_PAGES: usize = 200;
pub const MAX_RELEASES: usize = MAX_PAGES * RELEASES_PER_PAGE;

//! The spans of time that flags take.

use std::time::Duration;

/// `30`, `0.5` or `2min`.
pub fn parse(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "give seconds, or a span such as 90s, 12h or 2d".to_owned())
}

//! Recognises a rate limit, and says when it ends.

use chrono::{DateTime, TimeDelta, Utc};
use ureq::http::{HeaderMap, StatusCode};

/// `None` when the answer is no rate limit.
pub fn describe(status: StatusCode, headers: &HeaderMap, now: DateTime<Utc>) -> Option<String> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let retry_after = header("retry-after");
    let is_used_up = header("x-ratelimit-remaining") == Some("0");
    let is_limit = status == StatusCode::TOO_MANY_REQUESTS
        || (status == StatusCode::FORBIDDEN && (is_used_up || retry_after.is_some()));
    if !is_limit {
        return None;
    }
    let reset = retry_after
        .and_then(|value| parse_retry_after(value, now))
        .or_else(|| DateTime::from_timestamp(header("x-ratelimit-reset")?.parse().ok()?, 0));
    Some(match reset {
        Some(time) => format!("rate limit reached; it resets at {}", time.format("%Y-%m-%d %H:%M:%S UTC")),
        None => "rate limit reached; try again later".to_owned(),
    })
}

fn parse_retry_after(value: &str, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    match value.parse::<u32>() {
        Ok(seconds) => now.checked_add_signed(TimeDelta::try_seconds(seconds.into())?),
        Err(_) => Some(DateTime::parse_from_rfc2822(value).ok()?.to_utc()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(status: u16, headers: &[(&str, &str)]) -> Option<String> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        describe(StatusCode::from_u16(status).unwrap(), &headers, DateTime::UNIX_EPOCH)
    }

    #[test]
    fn every_form_of_reset_time_is_read() {
        for headers in [
            &[("retry-after", "90"), ("x-ratelimit-reset", "3000")][..],
            &[("retry-after", "Thu, 01 Jan 1970 00:01:30 GMT")],
            &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "90")],
        ] {
            assert!(message(403, headers).unwrap().ends_with("1970-01-01 00:01:30 UTC"), "{headers:?}");
        }
    }

    #[test]
    fn an_impossible_time_is_left_out() {
        let headers = [("retry-after", "-1"), ("x-ratelimit-reset", "9223372036854775807")];
        assert!(message(429, &headers).unwrap().ends_with("try again later"));
    }

    #[test]
    fn other_answers_are_no_rate_limit() {
        assert_eq!(message(403, &[("x-ratelimit-remaining", "12")]), None);
        assert_eq!(message(200, &[("x-ratelimit-remaining", "0")]), None);
    }
}

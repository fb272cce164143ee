//! The types of parameters. Each turns a value as a user types it into the form that the store has.

use chrono::{DateTime, NaiveDate, SecondsFormat, TimeDelta, Utc};

use crate::model::Kind;
use crate::named_enum::named_enum;
use crate::names::sig_name;
use crate::parse::text::is_number;
use crate::suggest::advice;
use crate::value::Value;
use crate::version::{Scheme, Version};

named_enum!(
    #[derive(Default)]
    Type {
        Text = "text", Integer = "integer", Count = "count", Number = "number", Flag = "flag", Date = "date",
        Time = "time", Version = "version", Series = "series", Project = "project", Kind = "kind", Sig = "sig",
        Author = "author", Ref = "ref",
        /// The name of a topic of fixes, or else any words, which are bound in double quotes.
        Topic = "topic",
        /// Which contributions count: `merged` or `notes`.
        Unit = "unit",
        /// A word to look for in a text, bound as a GLOB pattern.
        Word = "word",
        /// The path of the user's code, bound as the symbols that occur in it.
        Code = "code",
        /// The type of a `:name` that no header declares.
        #[default] Any = "any",
    }
);

/// As a version, this stands for the project's highest final release.
pub const LATEST: &str = "latest";

pub fn convert(value_type: Type, written: &str) -> Result<Value, String> {
    let text = written.trim();
    let integer = || text.parse::<i64>().ok();
    let (value, expected) = match value_type {
        // Only a number that reads back the same, so `007` and `1.10` stay text.
        Type::Any => {
            return Ok(integer().filter(|it| it.to_string() == written).map_or(written.into(), Value::Integer));
        }
        Type::Text | Type::Code => return Ok(written.into()),
        Type::Project => return Ok(text.into()),
        Type::Author => return Ok(text.trim_start_matches('@').into()),
        Type::Sig => return Ok(Value::Text(sig_name(text))),
        Type::Ref => return Ok(Value::Text(reference(text))),
        Type::Word => return Ok(Value::Text(word_pattern(text).ok_or("give a word")?)),
        Type::Kind => {
            let kind = Kind::from_name(&text.to_lowercase()).map(|kind| kind.name().into());
            return kind.ok_or_else(|| format!("no kind `{text}`{}", advice(text, Kind::NAMES)));
        }
        Type::Topic => (text.contains(char::is_alphanumeric).then(|| text.into()), "a topic or a word"),
        Type::Unit => (["merged", "notes"].contains(&text).then(|| text.into()), "`merged` or `notes`"),
        Type::Integer => (integer().map(Value::Integer), "a whole number"),
        Type::Count => (integer().filter(|&count| count >= 0).map(Value::Integer), "a whole number from 0 up"),
        Type::Number => (text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Real), "a number"),
        Type::Flag => (flag(text).map(Value::Integer), "true or false"),
        Type::Version => (version(text).map(Value::Text), "a version such as 1.28.4"),
        Type::Series => (series(text).map(Value::Text), "a series such as 1.28"),
        Type::Date => (date(text).map(Value::Text), "a date such as 2024-03-05, or a span such as 30d"),
        Type::Time => {
            (time(text).map(Value::Text), "a date, a time such as 2024-03-05T06:00:00Z, or a span such as 7d")
        }
    };
    value.ok_or_else(|| format!("`{text}` is not {expected}"))
}

fn flag(text: &str) -> Option<i64> {
    ["false", "true", "0", "1"].iter().position(|word| *word == text).map(|at| at as i64 % 2)
}

fn version(text: &str) -> Option<String> {
    text.eq_ignore_ascii_case(LATEST).then(|| LATEST.to_owned()).or(in_any_scheme(text).map(|version| version.text))
}

/// The schemes agree on the first numbers, but only Debian's reads an epoch such as `1:`.
pub fn in_any_scheme(text: &str) -> Option<Version> {
    Version::parse(text, Scheme::Semantic).or_else(|| Version::parse(text, Scheme::Debian))
}

fn series(text: &str) -> Option<String> {
    let scheme = if text.contains(':') { Scheme::Debian } else { Scheme::Semantic };
    Version::parse(text.trim_end_matches(['x', 'X', '*', '.']), scheme)?.series
}

fn date(text: &str) -> Option<String> {
    day(text).or_else(|| Some(ago(text, TimeDelta::days(1))?.date_naive().to_string()))
}

fn time(text: &str) -> Option<String> {
    let moment = text.parse().or_else(|_| format!("{text}Z").parse()).ok().or_else(|| ago(text, TimeDelta::zero()));
    day(text).or(moment.map(|moment| moment.to_rfc3339_opts(SecondsFormat::Secs, true)))
}

/// A GLOB pattern that finds the word in a text that went through SQL's `lower` and has a space at each end.
///
/// The word must be whole, unless it ends in `*`. A flag such as `--short` is not whole in `--short-names`.
fn word_pattern(written: &str) -> Option<String> {
    let word = written.trim_end_matches('*').to_lowercase();
    let (first, last) = (word.chars().next()?, word.chars().next_back()?);
    let other_character = match first {
        '-' => "[^a-z0-9_-]",
        _ if word.contains('_') => "[^a-z0-9_]",
        _ => "[^a-z0-9]",
    };
    let edge = |c: char| if c.is_ascii_alphanumeric() || c == '-' { other_character } else { "" };
    let character = |c: char| match c {
        '*' | '?' | '[' => format!("[{c}]"),
        ' ' => "[ \n]".to_owned(),
        _ if c.is_ascii() => c.to_string(),
        // `lower` knows only ASCII.
        _ => format!("[{c}{}]", c.to_uppercase().next().unwrap_or(c)),
    };
    let end = if written.ends_with('*') { "" } else { edge(last) };
    Some(format!("*{}{}{end}*", edge(first), word.chars().map(character).collect::<String>()))
}

fn day(text: &str) -> Option<String> {
    text.parse::<NaiveDate>().ok().filter(|_| text.find('-') == Some(4)).map(|day| day.to_string())
}

/// A span below `shortest` is refused: `6m` would be minutes, where months were meant.
fn ago(text: &str, shortest: TimeDelta) -> Option<DateTime<Utc>> {
    let span = TimeDelta::from_std(humantime::parse_duration(text).ok()?).ok()?;
    Utc::now().checked_sub_signed(span).filter(|_| span >= shortest)
}

/// As `refs.label` writes it: `#12`, `owner/repo#12`, `KT-1`, `CVE-2023-3955` or a hash.
fn reference(text: &str) -> String {
    if let Some((_, path)) = text.split_once("://") {
        let path = path.split(['#', '?']).next().unwrap_or(path);
        let parts: Vec<&str> = path.split('/').skip(1).filter(|part| !["", "-"].contains(part)).collect();
        return match parts.iter().rposition(|part| is_number(part)) {
            Some(at @ 3..) => format!("{}#{}", parts[..at - 1].join("/"), parts[at]),
            _ => reference(parts.last().unwrap_or(&"")),
        };
    }
    let lower = text.to_lowercase();
    let prefixes = ["gh-", "issue-", "pr-", "pr", "#", "!"];
    match prefixes.iter().fold(lower.as_str(), |rest, prefix| rest.trim_start_matches(prefix).trim_start()) {
        number if is_number(number) => format!("#{number}"),
        _ if let Some(groups) = lower.strip_prefix("ghsa-") => format!("GHSA-{groups}"),
        _ if lower.contains('-') && !lower.contains('#') && !lower.starts_with("bpo-") => text.to_uppercase(),
        _ => lower,
    }
}

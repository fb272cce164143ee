//! What follows a version's numbers, in every spelling that Python's PEP 440 allows.

use std::sync::LazyLock;

use regex::Regex;

use super::suffix::step_just_below;
use super::{Stage, push_number, push_parts};

static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"^(?:[-_.]?(?<stage>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<count>[0-9]*))?",
        r"(?:-(?<build>[0-9]+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>[0-9]*))?",
        r"(?:[-_.]?dev[-_.]?(?<dev>[0-9]*))?(?:\+(?<local>[a-z0-9]+(?:[-_.][a-z0-9]+)*))?$",
    ))
    .expect("the pattern is valid")
});

/// As `suffix::push`, with the same keys for the usual spellings. None, and no change, if Python would refuse it.
pub fn push(key: &mut String, suffix: &str) -> Option<(Stage, bool)> {
    let found = SUFFIX.captures(suffix)?;
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    let (post, dev) = (part("build").or(part("post")), part("dev"));
    let (rank, stage) = match part("stage") {
        Some("alpha" | "a") => ("3.", Stage::Early),
        Some("beta" | "b") => ("4.", Stage::Early),
        Some(_) => ("6.", Stage::Candidate),
        None if post.is_some() => ("8", Stage::Final),
        None if dev.is_some() => ("1", Stage::Early),
        None => ("7", Stage::Final),
    };
    key.push_str(rank);
    if let Some(count) = part("count") {
        push_number(key, count);
    }
    if let Some(post) = post {
        key.push_str("/post.");
        push_number(key, post);
    }
    if let Some(dev) = dev {
        if post.is_some() || part("stage").is_some() {
            step_just_below(key);
        }
        key.push_str("/dev.");
        push_number(key, dev);
    }
    // In a local version a word is below a number.
    push_parts(key, part("local").into_iter().flat_map(|local| local.split(['-', '_', '.'])), "+1", "+0");
    Some((if dev.is_some() { Stage::Early } else { stage }, post.is_some() && stage == Stage::Final))
}

//! Recognizes a source that lost its end, so that it cannot take stored history with it.
//!
//! This compares text and not entries, since half a line may be parsed as anything: an entry, or even a version.

use rustc_hash::FxHashSet;

use super::Reading;
use super::claims::{Key, by_key, key_of};
use crate::model::Claim;
use crate::reconcile::words::{REWORDED, Words};

pub const CUT_OFF_ADVICE: &str = "looks cut off, so what is stored of it stays; --prune takes the file as it is";

/// A source's text, now and earlier.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub now: String,
    /// Where the last release in it starts, of any package.
    pub last_line: u32,
    /// By snapshot: the one before, and the one that the stored claim on the last release comes from.
    pub earlier: Vec<(i64, String)>,
    /// The snapshot before, if it was read with the same options.
    pub previous_id: Option<i64>,
}

impl Texts {
    fn of_snapshot(&self, id: Option<i64>) -> Option<&str> {
        self.earlier.iter().find(|(own, _)| Some(*own) == id).map(|(_, text)| text.as_str())
    }
}

/// Whether the source is only the start of what it was, and taking it would alter anything.
/// One that ends between two releases would not: it has merely dropped its old ones.
pub fn is_whole_source(stored: &[Claim], reading: &Reading) -> bool {
    let lost_end =
        reading.texts.get(&None).and_then(|texts| texts.of_snapshot(texts.previous_id)?.strip_prefix(&texts.now));
    if lost_end.is_none_or(|end| end.trim().is_empty()) {
        return false;
    }
    let (earlier, listed) = (by_key(stored), by_key(&reading.claims));
    let facts = |claim: &Claim| (claim.digest, claim.released_on, claim.is_yanked, claim.is_pending);
    reading.claims.iter().any(|claim| earlier.get(&key_of(claim)).is_none_or(|stored| facts(stored) != facts(claim)))
        || stored.iter().any(|claim| !claim.is_released() && !listed.contains_key(&key_of(claim)))
}

/// The keys of the releases that lost their end or all their entries, in a source that also changed elsewhere.
pub fn releases<'a>(stored: &[Claim], reading: &'a Reading) -> FxHashSet<Key<'a>> {
    let (earlier, listed) = (by_key(stored), by_key(&reading.claims));
    let has_lost_versions = stored.iter().any(|claim| claim.is_released() && !listed.contains_key(&key_of(claim)));
    let is_cut = |claim: &&Claim| {
        let texts = reading.texts.get(&claim.file).filter(|_| is_last(claim, reading));
        match earlier.get(&key_of(claim)) {
            Some(earlier) if earlier.digest == claim.digest || (claim.is_yanked && !earlier.is_yanked) => false,
            Some(earlier) if claim.entry_count == 0 && earlier.entry_count > 0 => {
                claim.is_released() || texts.is_some()
            }
            Some(earlier) => texts.is_some_and(|texts| lost_its_end(claim, earlier, stored, texts)),
            None => has_lost_versions && texts.is_some_and(|texts| is_a_stump(claim, listed.len(), texts)),
        }
    };
    reading.claims.iter().filter(|claim| !claim.version.is_unreleased()).filter(is_cut).map(key_of).collect()
}

pub fn is_last(claim: &Claim, reading: &Reading) -> bool {
    reading.texts.get(&claim.file).is_some_and(|texts| texts.last_line == claim.line)
}

/// `claim` is the last release of the text, and differs from the `earlier` claim on its version.
fn lost_its_end(claim: &Claim, earlier: &Claim, stored: &[Claim], texts: &Texts) -> bool {
    let Some(earlier_text) = texts.of_snapshot(earlier.snapshot_id) else { return false };
    let same_snapshot =
        stored.iter().filter(|other| (other.snapshot_id, &other.file) == (earlier.snapshot_id, &earlier.file));
    let next_line = same_snapshot.map(|other| other.line).filter(|&line| line > earlier.line).min();
    let (now, before) = (lines_of(&texts.now, claim.line, None), lines_of(earlier_text, earlier.line, next_line));
    let (Some(&end), Some((&earlier_end, earlier_rest))) = (now.last(), before.split_last()) else { return false };
    if before.contains(&end) {
        return !now.contains(&earlier_end);
    }
    if before.iter().any(|line| line.starts_with(end) && !now.contains(line)) {
        return true;
    }
    // The last line is itself new or edited, so other signs must tell.
    let (has_lost_later_releases, has_lost_last_line) = (next_line.is_some(), !now.contains(&earlier_end));
    if !texts.now.ends_with('\n') && earlier_text.ends_with('\n') {
        let is_shorter = end.len() < earlier_end.len() || claim.entry_count < earlier.entry_count;
        return has_lost_later_releases || (has_lost_last_line && is_shorter);
    }
    let own = Words::of(end);
    let best = earlier_rest.iter().map(|line| own.likeness(&Words::of(line))).max().unwrap_or(0);
    let rewords_an_earlier_line = best >= REWORDED && best > own.likeness(&Words::of(earlier_end));
    let signs = [claim.entry_count < earlier.entry_count, has_lost_later_releases, rewords_an_earlier_line];
    has_lost_last_line && signs.into_iter().filter(|&holds| holds).count() >= 2
}

/// Whether a new last release may be what is left of something longer, as `## 1.0.1` is of `## 1.0.12`.
fn is_a_stump(claim: &Claim, release_count: usize, texts: &Texts) -> bool {
    let lines = lines_of(&texts.now, claim.line, None);
    let Some((end, whole_lines)) = lines.split_last().filter(|_| claim.has_heading) else { return false };
    // An underline belongs to its heading.
    let is_bare_heading = !lines[1..].iter().any(|line| line.contains(char::is_alphanumeric));
    let went_on_in = |earlier: &str| {
        let before = lines_of(earlier, 1, None);
        let is_start_of = |run: &[&str]| run.starts_with(whole_lines) && run[whole_lines.len()].starts_with(end);
        !before.ends_with(&lines) && before.windows(lines.len()).any(is_start_of)
    };
    (is_bare_heading && release_count > 1) || texts.earlier.iter().any(|(_, earlier)| went_on_in(earlier))
}

/// The lines that are not blank, from line `first` up to line `end`.
fn lines_of(text: &str, first: u32, end: Option<u32>) -> Vec<&str> {
    let lines =
        text.lines().take(end.map_or(usize::MAX, |end| end as usize - 1)).skip((first as usize).saturating_sub(1));
    lines.map(str::trim).filter(|line| !line.is_empty()).collect()
}

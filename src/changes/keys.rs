//! The keys by which entries are recognized as one change.

use std::collections::hash_map::Entry as Slot;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Entry, Keys, RefKind};
use crate::names::is_bot;

const MIN_WORDS: usize = 3;
/// Credit ranks from here on name only bots, and from twice this nobody.
pub const BOTS_ONLY: i64 = 1000;

/// `entries` are those of one release.
pub fn assign_keys(entries: &mut [Entry]) {
    let mut best: FxHashMap<(Option<i64>, Option<i64>, i64), usize> = FxHashMap::default();
    let mut buffer = String::new();
    for index in 0..entries.len() {
        let entry = &entries[index];
        let is_long_enough = normalize(&entry.text, &mut buffer) >= MIN_WORDS;
        let text = hash(&buffer);
        let (pr, ticket) = (pr_key(entry), entry.ticket.as_deref().map(hash));
        // With no pull request or ticket, the same words may be about another component or issue.
        let setting = || hash(&format!("{:?}{:?}{:?}", entry.component, entry.refs, entry.authors));
        let identity = (pr.or_else(|| ticket.is_none().then(setting)), ticket, text);
        let keys = Keys {
            pr,
            ticket,
            text: is_long_enough.then_some(text),
            credit_rank: credit_rank(entry),
            is_repeat: false,
        };
        entries[index].keys = keys;
        match best.entry(identity) {
            Slot::Vacant(slot) => drop(slot.insert(index)),
            Slot::Occupied(mut slot) => {
                let is_better = entries[index].kind_source < entries[*slot.get()].kind_source;
                let repeat = if is_better { slot.insert(index) } else { index };
                entries[repeat].keys.is_repeat = true;
            }
        }
    }
}

fn hash(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}

fn pr_key(entry: &Entry) -> Option<i64> {
    let first = entry.refs.iter().find(|found| found.is_own && found.kind == RefKind::Pr)?;
    let number: u32 = first.key.parse().ok()?;
    let repo = first.repo.as_deref().map_or(0, |repo| (hash(&repo.to_lowercase()) | 1) & 0x7fff_ffff);
    Some(repo << 32 | i64::from(number))
}

/// A note that sums up several pull requests names all their authors, so one with fewer is more exact.
fn credit_rank(entry: &Entry) -> i64 {
    let prs = entry.refs.iter().filter(|found| found.is_own && found.kind == RefKind::Pr).count();
    match entry.authors.iter().all(|name| is_bot(name)) {
        true if entry.authors.is_empty() => 2 * BOTS_ONLY,
        true => BOTS_ONLY,
        false => (prs as i64).min(BOTS_ONLY - 1),
    }
}

/// Writes only the letters, in lower case, and the digits. Gives the number of words.
fn normalize(text: &str, buffer: &mut String) -> usize {
    buffer.clear();
    let (mut words, mut in_word, mut after_sign) = (0, false, false);
    for c in text.chars() {
        if !c.is_alphanumeric() {
            in_word &= !c.is_whitespace();
            after_sign = true;
            continue;
        }
        // 1.20.6 and 12.0.6 must differ.
        if after_sign && c.is_ascii_digit() && buffer.ends_with(|last: char| last.is_ascii_digit()) {
            buffer.push('.');
        }
        // Chinese and Japanese have no spaces; about two characters make a word.
        let is_cjk = c >= '\u{2E80}';
        words += usize::from(!in_word);
        (in_word, after_sign) = (!(is_cjk && in_word), false);
        if c.is_ascii() { buffer.push(c.to_ascii_lowercase()) } else { buffer.extend(c.to_lowercase()) }
    }
    words
}

//! The keys by which entries are recognized as one change.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::digest::digest_of;
use crate::model::{Entry, Keys, RefKind};
use crate::names::likeness;
use crate::parse::text::starts_with_one_of;
use crate::script::is_unspaced;

const MIN_WORDS: usize = 3;
/// Credit ranks from here on name only bots, and from twice this nobody.
pub const BOTS_ONLY: i64 = 1000;

/// `entries` are those of one release.
pub fn assign_keys(entries: &mut [Entry], is_bot: &dyn Fn(&str) -> bool) {
    let mut best: FxHashMap<(Option<i64>, Option<i64>, i64), usize> = FxHashMap::default();
    let mut buffer = Vec::new();
    for index in 0..entries.len() {
        let entry = &entries[index];
        let is_long_enough = normalize(without_backport_label(&entry.text), &mut buffer) >= MIN_WORDS;
        let text = hash(&buffer);
        let (pr, ticket) = (number_key(entry, RefKind::Pr), entry.ticket.as_deref().map(hash));
        // With no pull request or ticket, the same words may be about another component or issue.
        let setting = || digest_of((&entry.component, &entry.refs, &entry.authors));
        // Generators repeat a breaking change, and there link its pull request as an issue.
        let number = pr.or_else(|| number_key(entry, RefKind::Issue).filter(|_| entry.is_breaking));
        let shown = best.entry((number.or_else(|| ticket.is_none().then(setting)), ticket, text)).or_insert(index);
        let credit_rank = credit_rank(entry, is_bot);
        let (text, authors) = (is_long_enough.then_some(text), (credit_rank < BOTS_ONLY).then(|| authors_key(entry)));
        entries[index].keys = Keys { is_repeat: false, text, pr, ticket, git: entry.keys.git, authors, credit_rank };
        if *shown != index {
            let is_better = entries[index].kind_source < entries[*shown].kind_source;
            let repeat = if is_better { std::mem::replace(shown, index) } else { index };
            entries[repeat].keys.is_repeat = true;
            // Listings show only the other copy, so it must carry the warnings.
            let Entry { is_breaking, is_security, is_removal, is_deprecation, .. } = entries[repeat];
            let shown = &mut entries[*shown];
            shown.is_breaking |= is_breaking;
            shown.is_security |= is_security;
            shown.is_removal |= is_removal;
            shown.is_deprecation |= is_deprecation;
        }
    }
}

fn without_backport_label(text: &str) -> &str {
    let is_label = |label: &str| starts_with_one_of(label.trim_start_matches(['[', '(']), &["backport", "cherry"]);
    let rest = || text.split_once([':', ']', ')']).filter(|(label, _)| label.split(' ').count() <= 3);
    is_label(text).then(rest).flatten().map_or(text, |(_, rest)| rest)
}

fn hash(text: impl AsRef<[u8]>) -> i64 {
    xxh3_64(text.as_ref()).cast_signed()
}

fn number_key(entry: &Entry, kind: RefKind) -> Option<i64> {
    let first = entry.refs.iter().find(|found| found.is_own && found.kind == kind)?;
    let number: u32 = first.key.parse().ok()?;
    let repo = first.repo.as_deref().map_or(0, |repo| (hash(repo.to_lowercase()) | 1) & 0x7fff_ffff);
    Some(repo << 32 | i64::from(number))
}

/// Never 0, which the store has for none.
fn authors_key(entry: &Entry) -> u32 {
    entry.authors.iter().fold(0, |key: u32, name| key.wrapping_add(likeness(name))).max(1)
}

/// A note that sums up several pull requests names all their authors, so one with fewer is more exact.
fn credit_rank(entry: &Entry, is_bot: &dyn Fn(&str) -> bool) -> i64 {
    let prs = entry.refs.iter().filter(|found| found.is_own && found.kind == RefKind::Pr).count();
    match entry.authors.iter().all(|name| is_bot(name)) {
        true if entry.authors.is_empty() => 2 * BOTS_ONLY,
        true => BOTS_ONLY,
        false => (prs as i64).min(BOTS_ONLY - 1),
    }
}

/// Writes the text without case or punctuation. Gives the number of words, counting no further than it must.
fn normalize(text: &str, buffer: &mut Vec<u8>) -> usize {
    buffer.clear();
    let folded =
        (!text.is_ascii()).then(|| text.to_lowercase().replace(|c: char| !c.is_ascii() && !c.is_alphanumeric(), " "));
    let bytes = folded.as_deref().unwrap_or(text).as_bytes();
    let mut starts_a_word = true;
    for &byte in bytes {
        // Some signs tell `C++` from `C#`, and `<=` from `>=`.
        let is_kept = matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'+' | b'#' | b'<'..=b'>' | 0x80..);
        // 1.20.6 and 12.0.6 must differ.
        if byte.is_ascii_digit() && starts_a_word && buffer.last().is_some_and(u8::is_ascii_digit) {
            buffer.push(b'.');
        }
        if is_kept {
            buffer.push(byte.to_ascii_lowercase());
        }
        starts_a_word = !is_kept;
    }
    // Chinese and Japanese have no spaces; about two characters make a word.
    let count = |word: &str| word.chars().filter(|&c| is_unspaced(c) && c.is_alphabetic()).count().div_ceil(2).max(1);
    text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).take(MIN_WORDS).map(count).sum()
}

//! The data behind relnotes.k8s.io: one release, as an object of notes keyed by pull request.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Json;
use crate::error::Result;
use crate::model::{Entry, Fact, Kind, KindSource, Ref, RefKind, Release};
use crate::names::sig_name;
use crate::parse::body::Body;
use crate::parse::credits::{Habits, set_authors};
use crate::parse::normalize::normalize;
use crate::parse::outline::{self, Titles};
use crate::parse::version_text::version_in_name;
use crate::parse::{Format, Reading};

/// A note may have several labels; the first of these that it has is its kind.
const LABELS: &[(&str, Kind)] = &[
    ("deprecation", Kind::Deprecation),
    ("api-change", Kind::Api),
    ("feature", Kind::Feature),
    ("bug", Kind::Fix),
    ("regression", Kind::Fix),
    ("documentation", Kind::Docs),
    ("failing-test", Kind::Test),
    ("cleanup", Kind::Cleanup),
    ("flake", Kind::Cleanup),
];

#[derive(Deserialize)]
struct Note {
    text: String,
    author: Option<String>,
    pr_number: u64,
    pr_url: Option<String>,
    kinds: Option<Vec<String>>,
    sigs: Option<Vec<String>>,
    #[serde(default)]
    action_required: bool,
    #[serde(default)]
    do_not_publish: bool,
}

pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    let json = Json::new(text, "release notes in the form of relnotes.k8s.io");
    let values: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| json.error(&error, 1))?;
    let mut entries = Vec::new();
    for value in values.into_values() {
        let note: Note = json.read(value)?;
        if !note.do_not_publish {
            entries.extend(entry_of(note)?.map(|entry| Entry { line: json.line_of(value), ..entry }));
        }
    }
    entries.sort_by_key(|entry| entry.line);
    let in_name = version_in_name(file.options.file_name).map(|named| named.version);
    if let Some(version) = file.named_release().or(in_name).or(file.options.release.clone()) {
        file.add(None, Release { has_heading: false, entries, ..Release::new(version, 1) });
    }
    Ok(())
}

fn entry_of(note: Note) -> Result<Option<Entry>> {
    let (text, _) = normalize(&note.text);
    let outline = outline::read(&text, Format::Markdown, Titles::Usual)?;
    let body = Body::new(&outline.source, Habits::default().at_page(note.pr_url.as_deref()));
    let mut entry =
        body.entry_of(&outline.blocks).unwrap_or_else(|| Entry { text: text.trim().to_owned(), ..Entry::default() });

    let labels = note.kinds.unwrap_or_default();
    if let Some((_, kind)) = LABELS.iter().find(|(label, _)| labels.iter().any(|own| own == label)) {
        (entry.kind, entry.kind_source) = (*kind, KindSource::Tag);
    }
    let own = Ref { kind: RefKind::Pr, repo: None, key: note.pr_number.to_string(), url: note.pr_url, is_own: true };
    entry.refs.retain(|found| found.key != own.key);
    entry.refs.iter_mut().for_each(|found| found.is_own &= found.kind.is_advisory());
    entry.refs.insert(0, own);
    entry.is_breaking |= note.action_required;
    set_authors(&mut entry, note.author.into_iter().filter(|name| !name.is_empty()).collect(), "the note's `author`");
    let sigs = note.sigs.unwrap_or_default();
    entry.sigs = sigs.iter().map(|sig| sig_name(sig)).filter(|name| !name.is_empty()).collect();
    if !sigs.is_empty() {
        entry.reasons.add(Fact::Sigs, "the note's `sigs`", sigs.join(", "));
    }
    Ok(Some(Entry { raw: note.text.clone(), ticket: None, ..entry }).filter(|entry| !entry.text.is_empty()))
}
